//! The forms of `tf_executor` and `tf_device`.

use super::Syntax;
use super::tensor::read_only;
use crate::{Attribute, Element, Op, OpBuilder, Parser, Region, Result, Type};

/// `{ ... tf_executor.fetch %x : T }`.
pub static GRAPH: Syntax = read_only(|p, op| {
    let region = p.region(Vec::new())?;
    finish(p, op, region, "tf_executor.fetch")?;
    op.results.retain(|ty| *ty != control());
    Ok(())
});

/// `(%control) { ... }` or `(%control) wraps "tf.Op"(...)`.
pub static ISLAND: Syntax = read_only(|p, op| {
    if p.peek("(") {
        p.operands_in("(", ")", op)?;
    }
    let region = if p.eat("wraps") {
        let wrapped = p.nested(Parser::op)?;
        let end = Op { line: wrapped.line, ..Op::new("tf_executor.yield", &wrapped.results, &[]) };
        Region { arguments: Vec::new(), ops: vec![wrapped, end] }
    } else {
        p.region(Vec::new())?
    };
    finish(p, op, region, "tf_executor.yield")?;
    op.results.push(control());
    Ok(())
});

/// `%x, %predicate : T`, for the ops that steer values through a graph.
pub static STEERING: Syntax = read_only(|p, op| {
    p.operands(op)?;
    let outputs = if p.eat("of") { Some(p.integer()?).filter(|outputs| (1..=1 << 16).contains(outputs)) } else { None };
    if p.peek("(") {
        p.operands_in("(", ")", op)?;
    }
    if !p.eat(":") {
        op.results.push(control());
    } else if p.peek("(") {
        p.op_signature(op)?;
    } else {
        let ty = p.ty()?;
        op.results = match (&*op.op.name, outputs) {
            ("tf_executor.Switch", _) => vec![ty; 2],
            ("tf_executor.Merge", _) => vec![ty, Type::tensor(&[], Element::Int(32))],
            (_, outputs) => vec![ty; outputs.unwrap_or(1) as usize],
        };
        op.results.push(control());
    }
    op.op.attributes.0.extend(outputs.map(|outputs| ("num_outs".into(), Attribute::int(outputs))));
    p.attributes(op)
});

/// `([%a, %b] as %x: T, %c as %y: U) {n = 2 : i32} { ... }`: a value for each replica, or one for all.
pub static REPLICATE: Syntax = read_only(|p, op| {
    let mut inputs = if p.peek("(") {
        p.list("(", ")", |p| {
            let is_shared = !p.peek("[");
            let values = if is_shared { vec![p.value()?] } else { p.list("[", "]", Parser::value)? };
            p.expect("as")?;
            Ok((is_shared, values, p.argument()?))
        })?
    } else {
        Vec::new()
    };
    inputs.sort_by_key(|(is_shared, ..)| *is_shared);
    op.op.operands.extend(inputs.iter().flat_map(|(_, values, _)| values.iter().copied()));
    p.attributes(op)?;
    let shared = inputs.iter().filter(|(is_shared, ..)| *is_shared).count();
    let sizes = vec![(op.op.operands.len() - shared) as i64, shared as i64];
    op.op.attributes.remove("operandSegmentSizes");
    op.op.attributes.push("operandSegmentSizes", Attribute::NarrowIntegers(Element::Int(32), sizes));
    let replicas = op
        .op
        .attributes
        .int("n")
        .filter(|n| (1..=1024).contains(n))
        .ok_or_else(|| op.error("expects `n` from 1 to 1024"))?;
    let region = p.region(inputs.into_iter().map(|(.., argument)| argument).collect())?;
    finish(p, op, region, "tf_device.return")?;
    op.results = op.results.iter().flat_map(|ty| vec![ty.clone(); replicas as usize]).collect();
    Ok(())
});

fn control() -> Type {
    Type::opaque("!tf_executor.control")
}

/// Gives the op its region, and results like those that the region yields. A terminator of nothing may be left out.
fn finish(p: &mut Parser, op: &mut OpBuilder, mut region: Region, terminator: &'static str) -> Result<()> {
    if region.ops.last().is_none_or(|last| last.name != terminator) {
        region.ops.push(Op { line: op.op.line, ..Op::new(terminator, &[], &[]) });
    }
    op.results = region.yielded().iter().map(|&value| p.type_of(value).clone()).collect();
    op.op.regions.push(region);
    p.attributes(op)
}
