//! The forms of `func` and `scf`.

use super::Syntax;
use crate::attribute::Identifier;
use crate::{Attribute, Op, OpBuilder, Parser, Printer, Region, Result, Type, Value};

/// `%x, %y : i32, i64`, or nothing.
pub static YIELD: Syntax =
    Syntax { parse: typed_operands, print: Some(|p, op| print_typed(p.attributes(op, &[]), &op.operands)) };

/// `(%continue) %x : i32`.
pub static CONDITION: Syntax = Syntax {
    parse: |p, op| {
        p.operands_in("(", ")", op)?;
        typed_operands(p, op)
    },
    print: Some(|p, op| print_typed(p.put('(').value(op.operands[0]).put(')').attributes(op, &[]), &op.operands[1..])),
};

/// `@callee(%x) : (i32) -> i32`.
pub static CALL: Syntax = Syntax {
    parse: |p, op| {
        op.op.attributes.push("callee", Attribute::Symbol(p.symbol()?));
        p.operands_in("(", ")", op)?;
        p.attributes(op)?;
        p.expect(":")?;
        p.op_signature(op)
    },
    print: Some(|p, op| {
        p.put(" @").put(Identifier(op.callee().unwrap_or_default())).put('(').values(&op.operands).put(')');
        p.attributes(op, &["callee"]).put(" : ").signature(&op.operands, &op.results);
    }),
};

/// `%condition -> (i32) { ... } else { ... }`.
pub static IF: Syntax = Syntax {
    parse: |p, op| {
        op.op.operands.push(p.value()?);
        if p.eat("->") {
            op.results = p.result_types()?;
        }
        let then = p.region(Vec::new())?;
        let otherwise = if p.eat("else") { p.region(Vec::new())? } else { Region::default() };
        op.op.regions = vec![with_yield(then, op), with_yield(otherwise, op)];
        p.attributes(op)
    },
    print: Some(|p, op| {
        print_results(p.put(' ').values(&op.operands), op).put(' ').body(&op.regions[0]);
        if op.regions[1].ops.len() > 1 || !op.results.is_empty() {
            p.put(" else ").body(&op.regions[1]);
        }
        p.attributes(op, &[]);
    }),
};

/// `%i = %from to %to step %step iter_args(%sum = %zero) -> (i32) : i32 { ... }`.
pub static FOR: Syntax = Syntax {
    parse: |p, op| {
        if p.eat("unsigned") {
            op.op.attributes.push("unsignedCmp", Attribute::Unit);
        }
        let counter = p.value_name()?;
        for keyword in ["=", "to", "step"] {
            p.expect(keyword)?;
            op.op.operands.push(p.value()?);
        }
        let mut arguments = Vec::new();
        if p.eat("iter_args") {
            arguments = initial_values(p, op)?;
            p.expect("->")?;
            op.results = p.result_types()?;
        }
        arguments.insert(0, (counter, if p.eat(":") { p.ty()? } else { Type::INDEX }));
        let body = p.region(arguments)?;
        op.op.regions.push(with_yield(body, op));
        p.attributes(op)
    },
    print: Some(|p, op| {
        let body = &op.regions[0];
        p.put(if op.attributes.get("unsignedCmp").is_some() { " unsigned " } else { " " }).value(body.arguments[0]);
        p.put(" = ").value(op.operands[0]).put(" to ").value(op.operands[1]).put(" step ").value(op.operands[2]);
        if !op.results.is_empty() {
            print_results(print_initial_values(p.put(" iter_args"), &body.arguments[1..], &op.operands[3..]), op);
        }
        if p.function[op.operands[0]] != Type::INDEX {
            p.put(" : ").types(&op.operands[..1]);
        }
        p.put(' ').body(body).attributes(op, &["unsignedCmp"]);
    }),
};

/// `(%i = %zero) : (i32) -> i32 { ... } do { ... }`.
pub static WHILE: Syntax = Syntax {
    parse: |p, op| {
        let arguments = if p.peek("(") { initial_values(p, op)? } else { Vec::new() };
        p.expect(":")?;
        p.op_signature(op)?;
        op.op.regions.push(p.region(arguments)?);
        p.expect("do")?;
        op.op.regions.push(p.region(Vec::new())?);
        if p.eat("attributes") { p.attributes(op) } else { Ok(()) }
    },
    print: Some(|p, op| {
        print_initial_values(p.put(' '), &op.regions[0].arguments, &op.operands);
        p.put(" : ")
            .signature(&op.operands, &op.results)
            .put(' ')
            .body(&op.regions[0])
            .put(" do ")
            .region(&op.regions[1]);
        if !op.attributes.0.is_empty() {
            p.put(" attributes").attributes(op, &[]);
        }
    }),
};

fn typed_operands(p: &mut Parser, op: &mut OpBuilder) -> Result<()> {
    let first = op.op.operands.len();
    p.attributes(op)?;
    p.operands(op)?;
    if op.op.operands.len() == first {
        return Ok(());
    }
    p.expect(":")?;
    let types = p.separated(Parser::ty)?;
    p.declare(op, &op.op.operands[first..], &types)
}

fn print_typed(p: &mut Printer, values: &[Value]) {
    if !values.is_empty() {
        p.put(' ').values(values).put(" : ").types(values);
    }
}

/// Reads `(%name = %value, ...)`: the values become operands, and the names a region's arguments.
pub(super) fn initial_values<'a>(p: &mut Parser<'a>, op: &mut OpBuilder) -> Result<Vec<(&'a str, Type)>> {
    p.list("(", ")", |p| {
        let name = p.value_name()?;
        p.expect("=")?;
        let value = p.value()?;
        op.op.operands.push(value);
        Ok((name, p.type_of(value).clone()))
    })
}

fn print_initial_values<'p, 'f>(p: &'p mut Printer<'f>, names: &[Value], values: &[Value]) -> &'p mut Printer<'f> {
    p.put('(').list(names.iter().zip(values), |p, (&name, &value)| _ = p.value(name).put(" = ").value(value)).put(')')
}

fn print_results<'p, 'f>(p: &'p mut Printer<'f>, op: &Op) -> &'p mut Printer<'f> {
    if op.results.is_empty() { p } else { p.put(" -> (").types(&op.results).put(')') }
}

/// An `scf.yield` of nothing may be left out.
fn with_yield(mut region: Region, parent: &OpBuilder) -> Region {
    if region.ops.last().is_none_or(|last| last.name != "scf.yield") {
        region.ops.push(Op { line: parent.op.line, ..Op::new("scf.yield", &[], &[]) });
    }
    region
}
