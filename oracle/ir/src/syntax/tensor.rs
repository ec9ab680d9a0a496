//! The forms that the tensor dialects share. They are only read: ops are written back in generic form, which every
//! version of every dialect's own parser takes.

use super::Syntax;
use crate::{Attribute, Element, Float, Literal, OpBuilder, Parser, Result, Type};

pub(super) const fn read_only(parse: fn(&mut Parser, &mut OpBuilder) -> Result<()>) -> Syntax {
    Syntax { parse, print: None }
}

/// `%x, %y, dims = [0] {attributes} : types`, where the operands may be in parentheses.
pub static TENSOR: Syntax = read_only(|p, op| {
    operands_and_keywords(p, op)?;
    types(p, op)
});

/// `%x, %y : T, U`, where the results have the operands' types.
pub static PAIRWISE: Syntax = read_only(|p, op| {
    if p.peek("(") {
        return p.operands_in("(", ")", op);
    }
    (super::YIELD.parse)(p, op)?;
    op.results = op.op.operands.iter().map(|&operand| p.type_of(operand).clone()).collect();
    Ok(())
});

/// `%x, %y : T, U`, with no results.
pub static RETURN: Syntax = read_only(|p, op| {
    (super::YIELD.parse)(p, op)?;
    p.attributes(op)
});

/// `%x, %y : T`, where `T` is the type of the result alone.
pub static RESULT_TYPED: Syntax = read_only(|p, op| {
    operands_and_keywords(p, op)?;
    p.expect(":")?;
    if p.peek("(") { p.op_signature(op) } else { p.ty().map(|ty| op.results.push(ty)) }
});

/// `dense<[1, 2]> : tensor<2xi32>`, or `() {value = ...} : () -> T`.
pub static TENSOR_CONSTANT: Syntax =
    read_only(|p, op| if p.peek("(") { (TENSOR.parse)(p, op) } else { (super::CONSTANT.parse)(p, op) });

/// `%x, dense<1.0> : T` or `%x, %y, tolerance = 0.1 : T`.
pub static CHECK: Syntax = read_only(|p, op| {
    op.op.operands.push(p.value()?);
    if op.op.name.ends_with("_const") {
        p.expect(",")?;
        op.op.attributes.push("value", p.attribute()?);
        return if p.eat(",") || p.peek("{") { operands_and_keywords(p, op) } else { Ok(()) };
    }
    p.eat(",");
    operands_and_keywords(p, op)?;
    types(p, op)?;
    op.results.clear();
    p.attributes(op)
});

pub(super) fn operands_and_keywords(p: &mut Parser, op: &mut OpBuilder) -> Result<()> {
    let in_parentheses = p.eat("(");
    while ![":", "{", "<", ")"].iter().any(|end| p.peek(end)) {
        if p.peek("%") {
            op.op.operands.push(p.value()?);
        } else {
            keyword(p, op)?;
        }
        if !p.eat(",") {
            break;
        }
    }
    if in_parentheses {
        p.expect(")")?;
    }
    op.op.attributes.extend(p.properties()?);
    p.attributes(op)
}

/// Reads `: (T, U) -> V`, `: T, U -> V`, `: T to V`, or `: T, U` where the last type is also the result's.
pub(super) fn types(p: &mut Parser, op: &mut OpBuilder) -> Result<()> {
    p.expect(":")?;
    if p.peek("(") {
        return p.op_signature(op);
    }
    let mut declared = p.separated(Parser::ty)?;
    let last = declared[declared.len() - 1].clone();
    op.results = if p.eat("->") || p.eat("to") { p.result_types()? } else { vec![last.clone()] };
    declared.resize(op.op.operands.len(), last);
    p.declare(op, &op.op.operands, &declared)
}

/// The op's name as its dialect and the rest.
pub(super) fn split_name(op: &OpBuilder) -> (&str, &str) {
    op.op.name.split_once('.').unwrap_or_default()
}

/// A list of integers as the op's dialect keeps them.
pub(super) fn integer_list(op: &OpBuilder, values: Vec<i64>) -> Attribute {
    match split_name(op).0 {
        "mhlo" => dense(&[values.len()], Element::Int(64), values),
        _ => Attribute::Integers(values),
    }
}

pub(super) fn dense(shape: &[usize], element: Element, values: Vec<i64>) -> Attribute {
    Attribute::Literal(Literal::new(&Type::tensor(shape, element), values.into_iter().map(|value| value as u128)))
}

/// `#stablehlo<kind CASE>`.
pub(super) fn enum_case(op: &OpBuilder, kind: &str, case: &str) -> Attribute {
    Attribute::Dialect(format!("#{}<{kind} {case}>", split_name(op).0))
}

pub(super) fn int32(value: i64) -> Attribute {
    Attribute::Literal(Literal::splat(&Type::int(32), value as u128))
}

/// Reads `keyword = value`, or a bare word of a comparison, as the attribute that the generic form has.
fn keyword(p: &mut Parser, op: &mut OpBuilder) -> Result<()> {
    let word = p.word("an operand")?;
    let (name, value) = match (split_name(op).1, word) {
        ("compare", "EQ" | "NE" | "LT" | "LE" | "GT" | "GE") => {
            ("comparison_direction", enum_case(op, "comparison_direction", word))
        }
        ("compare", _) => ("compare_type", enum_case(op, "comparison_type", word)),
        (short, _) => {
            p.expect("=")?;
            let name = attribute_name(short, word);
            let value = match name {
                "format" => return float_format(p, op),
                "tolerance" => Attribute::Literal(Literal::splat(&Type::float(Float::F64), p.real()?.to_bits().into())),
                "precision_config" => {
                    Attribute::Array(p.list("[", "]", |p| Ok(enum_case(op, "precision", p.word("a precision")?)))?)
                }
                "fft_type" | "rng_distribution" | "rng_algorithm" => enum_case(op, name, p.word("a name")?),
                _ if p.peek("[") => integer_list(op, p.list("[", "]", Parser::integer)?),
                _ if p.peek("\"") => Attribute::String(p.string()?),
                _ if p.eat("true") => Attribute::flag(true),
                _ if p.eat("false") => Attribute::flag(false),
                _ => Attribute::int(p.integer()?),
            };
            (name, value)
        }
    };
    op.op.attributes.push(name.to_owned(), value);
    Ok(())
}

fn attribute_name<'a>(op: &str, keyword: &'a str) -> &'a str {
    match (op, keyword) {
        ("iota" | "dynamic_iota", "dim") => "iota_dimension",
        (_, "dim") => "dimension",
        ("transpose", "dims") => "permutation",
        ("reverse", "dims") => "dimensions",
        (_, "dims") => "broadcast_dimensions",
        ("broadcast", "sizes") => "broadcast_sizes",
        (_, "sizes") => "slice_sizes",
        (_, "low") => "edge_padding_low",
        (_, "high") => "edge_padding_high",
        (_, "interior") => "interior_padding",
        (_, "type") => "fft_type",
        (_, "length") => "fft_length",
        (_, "precision") => "precision_config",
        (_, "distribution") => "rng_distribution",
        (_, "algorithm") => "rng_algorithm",
        _ => keyword,
    }
}

/// Reads `e5m10`.
fn float_format(p: &mut Parser, op: &mut OpBuilder) -> Result<()> {
    let word = p.word("a format such as e5m10")?;
    let bits = word
        .strip_prefix('e')
        .and_then(|rest| rest.split_once('m'))
        .and_then(|(e, m)| e.parse().ok().zip(m.parse().ok()));
    let (exponent, mantissa) = bits.ok_or_else(|| op.error(format!("`{word}` is not a format such as e5m10")))?;
    op.op.attributes.push("exponent_bits", int32(exponent));
    op.op.attributes.push("mantissa_bits", int32(mantissa));
    Ok(())
}
