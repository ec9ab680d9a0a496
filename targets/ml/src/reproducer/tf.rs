//! Scripts for TensorFlow, in `tf.raw_ops`.

use super::function::{self, Expression, Writer};
use super::script::Part;
use super::{Script, Subject};
use crate::python::Stage;
use crate::script::{attribute, symbols};
use crate::tensor::{dtype, element_name};
use itertools::Itertools;
use lockstep_ir::{Attribute, Op, Type};
use serde::Deserialize;

/// What the driver sets. A script has it only if the fault needs it.
const SETTINGS: &str = r#"tf.config.threading.set_intra_op_parallelism_threads(2)
tf.config.optimizer.set_experimental_options({"min_graph_nodes": -1})
"#;

/// How Python calls a raw op.
#[derive(Deserialize)]
struct Signature {
    inputs: Vec<Input>,
    outputs: Vec<Output>,
    attributes: Vec<Parameter>,
}

#[derive(Deserialize)]
struct Input {
    parameter: String,
    is_list: bool,
}

/// The attributes that give an output's type and its length.
#[derive(Deserialize)]
struct Output {
    dtype: String,
    length: String,
    is_list: bool,
}

#[derive(Deserialize)]
struct Parameter {
    attribute: String,
    parameter: String,
    default: String,
}

pub fn scripts(subject: &Subject) -> Vec<Script> {
    let decorator = match subject.target.variant {
        "kernels" => "",
        "xla" => "@tf.function(jit_compile=True)",
        _ => "@tf.function",
    };
    let script = |settings: &str| {
        let stage = subject.target.runner().ok()?;
        let function = function::define(&subject.program, decorator, &|writer, op| spell(&stage, writer, op))?;
        let statements = function::call(&subject.program, &subject.arguments());
        Some(Script {
            build: None,
            run: part(stage, format!("{settings}{function}"), statements),
            is_translated: false,
        })
    };
    ["", SETTINGS].into_iter().filter_map(script).collect()
}

pub fn part(stage: Stage, definitions: String, statements: String) -> Part {
    Part { stage, module: "tensorflow", imports: "import tensorflow as tf".into(), definitions, statements }
}

/// `stage` is TensorFlow's, which knows the names of the parameters.
pub fn spell(stage: &Stage, writer: &mut Writer, op: &Op) -> Option<Expression> {
    let operands = writer.expressions(&op.operands);
    let text = match &*op.name {
        "tf.If" | "tf.IfRegion" => {
            let branches = branches(writer, op, &["then_branch", "else_branch"], &operands)?;
            format!("tf.cond({}, {branches})", truth(&writer.function[op.operands[0]], &operands[0]))
        }
        "tf.Case" | "tf.CaseRegion" => {
            format!(
                "tf.switch_case(tf.identity({}), [{}])",
                operands[0],
                branches(writer, op, &["branches"], &operands)?
            )
        }
        "tf.While" | "tf.WhileRegion" => {
            let functions = callees(writer, op, &["cond", "body"])?.join(", ");
            return Some(Expression::Many(format!("tf.while_loop({functions}, [{}])", operands.join(", "))));
        }
        "tf.PartitionedCall" | "tf.StatefulPartitionedCall" | "tf.LegacyCall" => {
            format!("{}({})", writer.name_of(op.symbols().first()?)?, operands.join(", "))
        }
        "tf_executor.graph" | "tf_executor.island" | "tf_device.launch" | "tf_device.cluster" => {
            return writer.inline(&op.regions[0]).map(Expression::Each);
        }
        "tf.NoOp" | "tf_executor.ControlTrigger" => return Some(Expression::Each(Vec::new())),
        "tensor.cast" => return Some(Expression::Each(operands)),
        _ => return raw_op(stage, writer, op, &operands),
    };
    Some(writer.returned(op, text))
}

fn truth(ty: &Type, condition: &str) -> String {
    match dtype(ty).as_deref() == Some("bool") && ty.shape().is_empty() {
        true => format!("tf.identity({condition})"),
        false => format!("tf.raw_ops.ToBool(input={condition})"),
    }
}

/// The functions that stand for an op's regions, or else those that its attributes name.
fn callees(writer: &mut Writer, op: &Op, attributes: &[&str]) -> Option<Vec<String>> {
    match op.regions.is_empty() {
        true => symbols(op, attributes).map(|name| writer.name_of(name)).collect(),
        false => op.regions.iter().map(|region| writer.callable(region)).collect(),
    }
}

/// The same as functions without parameters.
fn branches(writer: &mut Writer, op: &Op, attributes: &[&str], operands: &[String]) -> Option<String> {
    let arguments = operands[1..].join(", ");
    let bound = |name: String| if arguments.is_empty() { name } else { format!("lambda: {name}({arguments})") };
    Some(callees(writer, op, attributes)?.into_iter().map(bound).join(", "))
}

fn raw_op(stage: &Stage, writer: &Writer, op: &Op, operands: &[String]) -> Option<Expression> {
    // Only a name that TensorFlow has gets past this, so it is safe to write.
    let name = op.name.strip_prefix("tf.")?;
    let Signature { inputs, outputs, attributes } = stage.ask("signature", [name]).ok()?.ok()?;
    let lists = inputs.iter().filter(|input| input.is_list).count();
    let length = (operands.len() + lists).checked_sub(inputs.len())? / lists.max(1);
    let mut rest = operands.iter();
    let mut arguments = Vec::new();
    for Input { parameter, is_list } in &inputs {
        let value = if *is_list { format!("[{}]", rest.by_ref().take(length).join(", ")) } else { rest.next()?.into() };
        arguments.push(format!("{parameter}={value}"));
    }
    let results = writer.function.types_of(&writer.data(&op.results)).cloned().collect_vec();
    for Parameter { attribute, parameter, default } in &attributes {
        let value = attribute_of(op, attribute, &outputs, &results).filter(|value| value != default);
        arguments.extend(value.map(|value| format!("{parameter}={value}")));
    }
    let call = format!("tf.raw_ops.{name}({})", arguments.join(", "));
    Some(match outputs.iter().any(|output| output.is_list) {
        false if outputs.len() <= 1 => Expression::One(call),
        false if outputs.len() > results.len() => Expression::Many(format!("{call}[:{}]", results.len())),
        true if outputs.len() > 1 => Expression::Many(format!("tf.nest.flatten({call})")),
        _ => Expression::Many(call),
    })
}

/// MLIR leaves out the attributes that the types of the results imply.
fn attribute_of(op: &Op, name: &str, outputs: &[Output], results: &[Type]) -> Option<String> {
    let of_type = |ty: &Type| Some(format!("tf.{}", element_name(ty.element())?));
    if let Some((_, ty)) = outputs.iter().zip(results).find(|(output, _)| output.dtype == name) {
        return ty.container().map_or_else(|| of_type(ty), |(kind, _)| Some(format!("tf.{kind}")));
    }
    let held = results.first().and_then(Type::container).and_then(|(_, held)| held.parse::<Type>().ok());
    match (name, held, op.attributes.get(name)) {
        _ if outputs.iter().any(|output| output.length == name) => Some(results.len().to_string()),
        ("dtype" | "element_dtype", Some(held), _) => of_type(&held),
        // A variable's shape may change, and two variables of one name would be one.
        ("shape", Some(_), _) => Some("None".into()),
        ("shared_name", Some(_), _) => Some(format!("\"variable{}\"", op.results[0].0)),
        (.., Some(Attribute::Type(ty))) => of_type(ty),
        (.., Some(Attribute::Literal(value))) if value.ty.is_scalar() => {
            Some(super::array::exact(value.ty.element(), value.element(0)))
        }
        (.., value) => attribute(value?),
    }
}
