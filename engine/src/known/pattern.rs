//! Globs over the names of targets and modes, over compilers' messages and over ops.

use globset::{Glob, GlobMatcher};
use itertools::Itertools;
use lockstep_interp::Ops;
use lockstep_ir::{Dialects, Function, Op, Program, Type};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern(GlobMatcher);

impl Pattern {
    pub fn exactly(text: &str) -> Pattern {
        Pattern::built(escape(text))
    }

    /// One pattern for each op that does something: its name, and its element types if `is_typed`. Shapes are left open.
    pub fn for_ops(program: &Program, is_typed: bool) -> Vec<Pattern> {
        let glob = |(function, op): (&Function, &Op)| match is_typed {
            true => spell(function, op, any_shape),
            false => format!("{} *", op.name),
        };
        let is_needed = |(_, op): &(&Function, &Op)| op.as_any_constant().is_none() && !Ops.is_terminator(&op.name);
        let mut globs = ops(program).filter(is_needed).map(glob).collect_vec();
        if globs.is_empty() {
            globs.extend(ops(program).map(glob));
        }
        globs.into_iter().unique().map(Pattern::built).collect()
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// Whether it asks for anything but wildcards and punctuation.
    pub fn is_specific(&self) -> bool {
        self.0.glob().glob().contains(char::is_alphanumeric)
    }

    fn built(glob: String) -> Pattern {
        glob.try_into().expect("its text is escaped")
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> String {
        pattern.0.glob().glob().into()
    }
}

impl TryFrom<String> for Pattern {
    type Error = globset::Error;

    fn try_from(text: String) -> Result<Pattern, globset::Error> {
        Glob::new(&text).map(|glob| Pattern(glob.compile_matcher()))
    }
}

/// Every op, with its function.
fn ops(program: &Program) -> impl Iterator<Item = (&Function, &Op)> {
    program.functions.iter().flat_map(|function| function.body.walk().map(move |op| (function, op)))
}

/// `arith.extsi i8 -> i32`, `arith.cmpi slt i8 i8 -> i1` or `arith.constant 31 -> i32`.
pub fn describe(function: &Function, op: &Op) -> String {
    spell(function, op, Type::to_string)
}

fn spell(function: &Function, op: &Op, ty: fn(&Type) -> String) -> String {
    let scalar = op.as_constant().filter(|value| value.ty.is_scalar());
    let detail = op.predicate().map(String::from).or_else(|| scalar.map(|value| value.decimal()));
    let operands = detail.into_iter().chain(function.types_of(&op.operands).map(ty));
    format!("{} {} -> {}", op.name, operands.format(" "), function.types_of(&op.results).map(ty).format(" "))
}

fn any_shape(ty: &Type) -> String {
    match ty {
        _ if ty.quantization().is_some() => format!("tensor<*quant.uniform<?{}*>", ty.element().width()),
        Type::Tensor(..) | Type::Dynamic(_) => format!("tensor<{{{0},*x{0}}}>", ty.element()),
        _ => escape(&ty.to_string()),
    }
}

fn escape(text: &str) -> String {
    text.chars().map(|c| if r"*?[]{}\".contains(c) { format!("\\{c}") } else { c.into() }).collect()
}
