//! Programs as LLVM IR.

mod arithmetic;
mod entry;
mod lanes;
mod structure;
pub mod syntax;

use crate::arch::Arch;
use crate::modes::{Mode, Passing};
use itertools::Itertools;
use lockstep_interp::contract::LLVM_SOURCE;
use lockstep_ir::{Element, Float, Function, Op, Program, Region, Type, Value};
use lockstep_targets::expand::expand;
use lockstep_targets::support::{atomic_kind, check_results, no_op, no_type};
use lockstep_targets::{Failure, written};
use std::collections::BTreeSet;
use std::fmt::{Display, Write};
use syntax::{Named, Operand, mangled, returned};

/// Beyond this, one vector takes LLVM seconds to split up.
const MAX_LANES: usize = 1024;

/// What decides how a program is written.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub arch: &'static Arch,
    pub release: u32,
    pub mode: Mode,
}

/// One program's part of a module.
#[derive(Default)]
pub struct Source {
    /// Its own definitions. All their names begin with its name.
    pub text: String,
    /// The function `NAME.call`, which takes the addresses of a row of inputs and of a row of results. It is empty if
    /// that is among the definitions.
    pub caller: String,
    pub declarations: BTreeSet<String>,
    pub name: String,
    /// Whether the user wrote it, so that it needs a module of its own.
    pub is_written: bool,
    /// Those of all its vectors together.
    pub lanes: usize,
}

/// No name of the user's is written, unless the program was read from LLVM IR.
pub fn write(program: &Program, name: &str, dialect: Dialect) -> Result<Source, Failure> {
    let types = program.functions.iter().flat_map(|it| &it.types);
    types.clone().try_for_each(|ty| dialect.check(ty))?;
    let lanes = types.filter(|ty| ty.is_vector()).map(Type::count).sum();
    let mut source = Source { name: name.into(), lanes, ..Source::default() };
    if let Some(text) = written::source(program, LLVM_SOURCE) {
        source.text = crate::lift::renamed(text, name, dialect.arch)?;
        source.caller = Writer::new(program.entry(), &[], dialect, &mut source.declarations).caller(name, false);
        return Ok(Source { is_written: true, ..source });
    }
    let has = |function: &Function, op: &Op| Writer::new(function, &[], dialect, &mut BTreeSet::new()).has(op);
    let program = &*expand(program, &has);
    let entry = program.entry_index();
    let named = |(at, it)| (it, if at == entry { name.into() } else { format!("{name}.{at}") });
    let callees = &program.functions.iter().enumerate().map(named).collect_vec();
    let is_called = program.ops().any(|op| op.callee() == Some(&program.entry().name));
    for (at, (function, own)) in callees.iter().enumerate() {
        check_results(function)?;
        let writer = Writer::new(function, callees, dialect, &mut source.declarations);
        source.text += &match dialect.mode.passing {
            Passing::Memory if at != entry => writer.function(own, "internal "),
            // A function that the linker may replace stays a call, and nothing is known of what it does.
            _ if at != entry => writer.function(own, "weak "),
            Passing::Memory | Passing::Volatile if !is_called => writer.on_rows(name),
            _ => {
                let text = writer.function(own, "");
                source.caller = Writer::new(function, callees, dialect, &mut source.declarations).caller(name, true);
                text
            }
        }?;
    }
    Ok(source)
}

impl Dialect {
    fn check(&self, ty: &Type) -> Result<(), Failure> {
        let since = match ty.element() {
            Element::Int(_) | Element::Index | Element::Float(Float::F32 | Float::F64) => 0,
            Element::Float(Float::F16) => self.arch.half_since,
            Element::Float(Float::BF16) => self.arch.bfloat_since,
            _ => u32::MAX,
        };
        let has_shape = ty.is_scalar() || ty.is_memory() || ty.is_vector() && (1..=MAX_LANES).contains(&ty.count());
        if has_shape && self.release >= since { Ok(()) } else { Err(no_type(ty)) }
    }
}

/// Writes one function.
struct Writer<'a> {
    function: &'a Function,
    /// Each function of the program, with its name here.
    callees: &'a [(&'a Function, String)],
    dialect: Dialect,
    declarations: &'a mut BTreeSet<String>,
    /// By the index of each value.
    values: Vec<Option<Operand>>,
    /// The `alloca`s, which belong in the first block.
    frame: String,
    code: String,
    /// The label of the open block.
    block: String,
    names: usize,
}

impl<'a> Writer<'a> {
    fn new(
        function: &'a Function,
        callees: &'a [(&'a Function, String)],
        dialect: Dialect,
        declarations: &'a mut BTreeSet<String>,
    ) -> Self {
        let (values, frame, code, names) = Default::default();
        Writer { function, callees, dialect, declarations, values, frame, code, block: "entry".into(), names }
    }

    /// Whether it can write this op as it is.
    fn has(mut self, op: &Op) -> bool {
        if structure::is_structure(op) {
            let is_atomic = op.name == "memref.atomic_rmw" || op.name == "lockstep.compare_exchange";
            // A wider one would be a call of a library.
            return !is_atomic || atomic_kind(self.function, op, self.dialect.arch.pointer_width).is_some();
        }
        let operands = self.function.types_of(&op.operands).map(Operand::poison).collect_vec();
        arithmetic::is_direct(&op.name) || self.compute(op, &operands).is_some()
    }

    fn finish(self, head: impl Display) -> String {
        let attributes = self.dialect.mode.pipeline.attributes;
        format!("define {head} nounwind{attributes} {{\nentry:\n{}{}}}\n\n", self.frame, self.code)
    }

    fn statements(&mut self, region: &Region) -> Result<Vec<Operand>, Failure> {
        for op in region.statements() {
            let operands = self.all(&op.operands);
            let results = match op.as_constant() {
                Some(literal) => vec![Operand::constant(literal)],
                None if structure::is_structure(op) => self.structure(op, &operands)?,
                None => self.compute(op, &operands).ok_or_else(|| no_op(self.function, op))?,
            };
            self.bind(&op.results, results);
        }
        Ok(self.all(region.yielded()))
    }

    fn compute(&mut self, op: &Op, operands: &[Operand]) -> Option<Vec<Operand>> {
        op.attributes.rounding_mode().is_none().then_some(())?;
        let ty = &self.function[*op.results.first()?];
        self.arithmetic(op, operands, ty).or_else(|| Some(vec![self.lanes(op, operands, ty)?]))
    }

    fn all(&self, values: &[Value]) -> Vec<Operand> {
        values
            .iter()
            .map(|value| self.values[value.index()].clone().expect("it is defined before it is used"))
            .collect()
    }

    fn bind(&mut self, values: &[Value], operands: Vec<Operand>) {
        self.values.resize(self.function.types.len(), None);
        values.iter().zip(operands).for_each(|(value, operand)| self.values[value.index()] = Some(operand));
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, instruction: impl Display) {
        _ = writeln!(self.code, "  {instruction}");
    }

    /// Adds an instruction, and gives its result.
    fn value(&mut self, ty: &Type, instruction: impl Display) -> Operand {
        let text = self.name("%v");
        self.line(format_args!("{text} = {instruction}"));
        Operand { ty: ty.clone(), text }
    }

    /// Adds a call, and gives its results.
    fn call(&mut self, flags: &str, callee: impl Display, results: &[Type]) -> Vec<Operand> {
        let instruction = format!("call {flags}{} {callee}", returned(results));
        match results {
            [] => self.line(instruction),
            [one] => return vec![self.value(one, instruction)],
            _ => {
                let whole = self.value(&results[0], instruction).text;
                let field = |(at, ty)| self.value(ty, format_args!("extractvalue {} {whole}, {at}", returned(results)));
                return results.iter().enumerate().map(field).collect();
            }
        }
        Vec::new()
    }

    /// Calls `llvm.NAME`, which is overloaded on some types.
    fn intrinsic(
        &mut self,
        flags: &str,
        name: &str,
        on: &[&Type],
        operands: &[Operand],
        results: &[Type],
    ) -> Vec<Operand> {
        let name = format!("@llvm.{name}.{}", on.iter().map(|ty| mangled(ty)).format("."));
        let parameters = operands.iter().map(|it| Named(&it.ty)).format(", ");
        self.declarations.insert(format!("declare {} {name}({parameters})", returned(results)));
        self.call(flags, format_args!("{name}({})", operands.iter().format(", ")), results)
    }
}
