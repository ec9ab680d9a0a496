//! A `tf` program as Python for `python/run_tf.py`, since TensorFlow cannot run the dialect's text.
//!
//! Names are made of numbers, and all else that comes from the program is a number or a quoted string.

use crate::mlir::one_replica;
use crate::tensor::{arguments, dtype, element_name, number, quoted};
use itertools::Itertools;
use lockstep_ir::{Attribute, Function, Op, Program, Region, Type, Value};
use lockstep_targets::Failure;
use lockstep_targets::support::{no_op, no_type};

pub fn write(program: &Program) -> Result<String, Failure> {
    one_replica(program)?;
    let mut text = String::new();
    for function in &program.functions {
        let mut writer = Writer { program, function, text, depth: 0, regions: 0 };
        writer.definition(&writer.name_of(&function.name), &function.body)?;
        text = writer.text;
    }
    Ok(text)
}

struct Writer<'a> {
    program: &'a Program,
    function: &'a Function,
    text: String,
    depth: usize,
    regions: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: String) {
        self.text += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn name_of(&self, function: &str) -> String {
        match self.program.functions.iter().position(|other| other.name == function) {
            Some(position) if position != self.program.entry_index() => format!("f{position}"),
            _ => "main".into(),
        }
    }

    /// The values that hold data. A graph's ops are written in an order that respects its control edges.
    fn data(&self, values: &[Value]) -> impl Iterator<Item = Value> {
        values.iter().copied().filter(|&value| self.function[value] != Type::opaque("!tf_executor.control"))
    }

    fn names(&self, values: &[Value]) -> String {
        self.data(values).map(|value| format!("v{}", value.0)).join(", ")
    }

    fn definition(&mut self, name: &str, region: &Region) -> Result<(), Failure> {
        self.dtypes(&region.arguments)?;
        self.line(format!("def {name}({}):", self.names(&region.arguments)));
        self.depth += 1;
        let results = self.inline(region)?;
        self.line(format!("return {results}"));
        self.depth -= 1;
        Ok(())
    }

    /// Writes a region's statements, and gives the list of its results.
    fn inline(&mut self, region: &Region) -> Result<String, Failure> {
        for op in region.statements() {
            let results = self.expression(op)?;
            self.line(format!("[{}] = {results}", self.names(&op.results)));
        }
        Ok(format!("[{}]", self.names(region.yielded())))
    }

    /// The list of an op's results.
    fn expression(&mut self, op: &Op) -> Result<String, Failure> {
        let operands = self.names(&op.operands);
        let results = self.dtypes(&op.results)?;
        if let Some(value) = op.as_any_constant().filter(|_| matches!(&*op.name, "tf.Const" | "arith.constant")) {
            return Ok(format!("[constant({})]", arguments(value)));
        }
        let mut control = |helper: &str, attributes: &[&str]| {
            Ok(format!("{helper}([{operands}], {})", self.callees(op, attributes)?))
        };
        match &*op.name {
            "tf.If" | "tf.IfRegion" => control("branch", &["then_branch", "else_branch"]),
            "tf.Case" | "tf.CaseRegion" => control("switch", &["branches"]),
            "tf.While" | "tf.WhileRegion" => control("loop", &["cond", "body"]),
            "func.call" | "tf.PartitionedCall" | "tf.StatefulPartitionedCall" | "tf.LegacyCall" => Ok(format!(
                "{}({operands})",
                self.name_of(op.symbols().first().ok_or_else(|| no_op(self.function, op))?)
            )),
            "tf_executor.graph" | "tf_executor.island" | "tf_device.launch" | "tf_device.cluster" => {
                self.inline(&op.regions[0])
            }
            "tf.NoOp" | "tf_executor.ControlTrigger" => Ok("[]".into()),
            "tf.VarHandleOp" if !self.is_only_handle(op) => Err(no_op(self.function, op)),
            "tensor.cast" => Ok(format!("[{operands}]")),
            name => {
                let name = name.strip_prefix("tf.").filter(|_| op.regions.is_empty() && op.symbols().is_empty());
                let name = quoted(name.ok_or_else(|| no_op(self.function, op))?);
                let entry =
                    |(name, value): &(_, _)| Some(format!("{}: {}", quoted(AsRef::as_ref(name)), attribute(value)?));
                let implied = op.results.first().and_then(|&result| contents(&self.function[result]));
                let attributes = op.attributes.0.iter().filter_map(entry).chain(implied).join(", ");
                Ok(format!("op({name}, [{operands}], {results:?}, {{{attributes}}})"))
            }
        }
    }

    /// Each handle is made a new variable, so that no call sees what another has left.
    fn is_only_handle(&self, handle: &Op) -> bool {
        let name = handle.attributes.text("shared_name").filter(|name| !name.is_empty());
        let is_alike = |op: &&Op| op.name == handle.name && op.attributes.text("shared_name") == name;
        let runs_once = self.program.entry().body.ops.iter().any(|op| std::ptr::eq(op, handle));
        runs_once && (name.is_none() || self.program.ops().filter(is_alike).count() == 1)
    }

    /// The names of the functions that stand for an op's regions, or else of those that its attributes name.
    fn callees(&mut self, op: &Op, attributes: &[&str]) -> Result<String, Failure> {
        let mut names = Vec::new();
        for region in &op.regions {
            self.regions += 1;
            let name = format!("region{}", self.regions);
            self.definition(&name, region)?;
            names.push(name);
        }
        names.extend(symbols(op, attributes).map(|name| self.name_of(name)));
        Ok(names.join(", "))
    }

    fn dtypes(&self, values: &[Value]) -> Result<Vec<String>, Failure> {
        let name = |ty: &Type| {
            if let Some((kind, _)) = ty.container() {
                return Ok(kind.into());
            }
            let is_common = ty.quantization().is_none() && (ty.element().width() > 8 || !ty.element().is_float());
            dtype(ty).filter(|_| is_common && !(2..8).contains(&ty.element().width())).ok_or_else(|| no_type(ty))
        };
        self.data(values).map(|value| name(&self.function[value])).collect()
    }
}

/// The functions that these attributes of an op name.
pub fn symbols<'a>(op: &'a Op, attributes: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let items = attributes.iter().filter_map(|name| op.attributes.get(name)).flat_map(|attribute| match attribute {
        Attribute::Array(items) => items,
        _ => std::slice::from_ref(attribute),
    });
    items.filter_map(|item| if let Attribute::Symbol(name) = item { Some(&**name) } else { None })
}

/// The attributes that say what a list or a variable holds. Its shape is left open, as a variable's may change.
fn contents(ty: &Type) -> Option<String> {
    let dtype = quoted(&element_name(ty.container()?.1.parse::<Type>().ok()?.element())?);
    Some(format!("\"dtype\": {dtype}, \"element_dtype\": {dtype}, \"shape\": None"))
}

/// An attribute in Python. Those that have no form there only annotate an op.
pub fn attribute(value: &Attribute) -> Option<String> {
    Some(match value {
        Attribute::Literal(literal) if literal.ty.is_scalar() => number(literal.ty.element(), literal.element(0)),
        Attribute::String(text) => quoted(text),
        Attribute::Type(ty) => quoted(&element_name(ty.element())?),
        Attribute::Array(items) => format!("[{}]", items.iter().map(attribute).collect::<Option<Vec<_>>>()?.join(", ")),
        Attribute::Dialect(text) => match text.strip_prefix("#tf_type.shape<")?.strip_suffix('>')? {
            "*" => "None".into(),
            sizes => {
                let size = |size: &str| size.trim().parse::<usize>().map_or("None".into(), |size| size.to_string());
                format!("[{}]", sizes.split_terminator('x').map(size).join(", "))
            }
        },
        other => format!("{:?}", other.to_integers()?),
    })
}
