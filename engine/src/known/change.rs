//! A change to one op of a program, which gives the program to compare a failure with.

use super::expression::Expression;
use super::number::{alternatives, value_of};
use super::observation::Observation;
use super::scene::{Site, index_of};
use itertools::Itertools;
use lockstep_interp::{MAX_STEPS, has_tensors, replicas, verify};
use lockstep_ir::{Attribute, Element, Function, Literal, Op, Table, Type, Value};
use lockstep_judge::{Probe, Trial};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Change {
    /// Another op in its place.
    op: Option<String>,
    /// The new value of each number, or of the text, of some attributes. `none` removes the attribute.
    attributes: BTreeMap<String, Expression>,
    /// The new value of each element of each operand.
    operands: Option<Expression>,
    /// The operands that become inputs of the program, so that the compiler cannot know them.
    as_inputs: Vec<usize>,
    /// Whether every op of the program gets inputs of its own and returns its results, so that none can be fused.
    apart: bool,
}

/// The entry function while it is changed, and its arguments.
struct Draft {
    function: Function,
    row: Vec<Literal>,
}

impl Change {
    /// The changed program, on the row that failed.
    pub fn apply(&self, seen: &Observation, site: &Site) -> Result<Trial, String> {
        let mut program = seen.trial.program.clone();
        if !site.is_statement() || replicas(&program) > 1 {
            return Err("an op in a region, in a called function or on replicas cannot be changed".into());
        }
        let mut draft = Draft { function: program.entry().clone(), row: seen.trial.inputs.row(seen.row) };
        let at = draft.function.body.ops.iter().position(|op| op == site.op()).expect("it is a statement");
        let mut op = site.op().clone();
        let mut constants = Vec::new();
        op.name = self.op.clone().map_or(op.name, Into::into);
        for (name, expression) in &self.attributes {
            let changed = op.attributes.remove(name).map(|old| change_attribute(&old, expression, site)).transpose()?;
            changed.flatten().into_iter().for_each(|new| op.attributes.push(name.clone(), new));
        }
        for (position, operand) in op.operands.iter_mut().enumerate() {
            let Some(old) = site.scene.value(*operand) else { continue };
            let new = self.operands.as_ref().map_or(Ok(old.clone()), |it| change_elements(old, position, it, site))?;
            let source =
                site.scene.ops.iter().find(|op| op.results.contains(operand) && op.as_any_constant().is_some());
            match source {
                _ if self.as_inputs.contains(&position) => *operand = draft.input(new),
                _ if new == *old => {}
                Some(constant) => {
                    *operand = draft.function.new_value(new.ty.clone());
                    let mut constant = Op { results: [*operand].into_iter().collect(), ..constant.clone() };
                    constant.attributes.remove("value");
                    constant.attributes.push("value", Attribute::Literal(new));
                    constants.push(constant);
                }
                None => *operand = draft.input(new),
            }
        }
        draft.function.body.ops.splice(at..=at, constants.into_iter().chain([op]));
        if self.apart {
            draft.take_apart(site);
        }
        draft.drop_unused();
        if has_tensors(&program) {
            // Other attributes or operands may give another shape.
            let probe = Probe::new(seen.trial.contract(), MAX_STEPS);
            probe.retype(&seen.trial.program, &mut draft.function, &draft.row).ok_or("the changed op is not valid")?;
        }
        let entry = program.entry_index();
        let inputs = Table::of(&[&draft.row]);
        program.functions[entry] = draft.function;
        verify(&program).map_err(|error| format!("the changed program is not valid: {}", error.message))?;
        seen.trial.with(program, inputs).map_err(|error| format!("the changed program does not run: {error}"))
    }
}

impl Draft {
    fn input(&mut self, literal: Literal) -> Value {
        let value = self.function.new_value(literal.ty.clone());
        self.function.body.arguments.push(value);
        self.row.push(literal);
        value
    }

    fn take_apart(&mut self, site: &Site) {
        let mut ops = std::mem::take(&mut self.function.body.ops);
        let mut computed = Vec::new();
        let mut last = ops.pop().expect("a function has a terminator");
        for op in ops.iter_mut().filter(|op| op.as_any_constant().is_none()) {
            for operand in op.operands.iter_mut().filter(|operand| computed.contains(*operand)) {
                *operand = site.scene.value(*operand).map_or(*operand, |literal| self.input(literal.clone()));
            }
            computed.extend(op.results.iter().filter(|&&result| site.scene.value(result).is_some()));
        }
        self.function.results = self.function.types_of(&computed).cloned().collect();
        last.operands = computed.into();
        self.function.body.ops = ops.into_iter().chain([last]).collect();
    }

    /// Some compilers give no memory to an input that nothing reads.
    fn drop_unused(&mut self) {
        let Function { body, parameter_attributes, result_attributes, .. } = &mut self.function;
        let used: HashSet<Value> = body.walk().flat_map(|op| op.operands.iter().copied()).collect();
        body.ops.retain(|op| op.as_any_constant().is_none() || used.contains(&op.results[0]));
        let inputs = body.arguments.iter().copied().zip(self.row.drain(..)).collect_vec();
        (body.arguments, self.row) = inputs.into_iter().filter(|(value, _)| used.contains(value)).unzip();
        (*parameter_attributes, *result_attributes) = Default::default();
    }
}

fn change_elements(old: &Literal, position: usize, expression: &Expression, site: &Site) -> Result<Literal, String> {
    let element = old.ty.element();
    let change = |(at, bits)| {
        let index = index_of(old.ty.shape(), at);
        let more = vec![("it", value_of(element, bits)), ("position", position.into()), ("index", index.into())];
        let new = expression.evaluate(&site.variables(0, more))?;
        alternatives(element, &new).pop().ok_or(format!("`{new}` is no {element}"))
    };
    Ok(Literal::new(&old.ty, old.elements().enumerate().map(change).collect::<Result<Vec<_>, _>>()?))
}

fn change_attribute(old: &Attribute, expression: &Expression, site: &Site) -> Result<Option<Attribute>, String> {
    let with = |it: minijinja::Value| expression.evaluate(&site.variables(0, vec![("it", it)]));
    let integers = |values: &[i64]| {
        let list =
            Literal::new(&Type::tensor(&[values.len()], Element::Int(64)), values.iter().map(|&it| it as u64 as u128));
        change_elements(&list, 0, expression, site).map(|new| new.elements().map(|bits| bits as i64).collect())
    };
    if with(0.into()).is_ok_and(|new| new.is_none()) {
        return Ok(None);
    }
    Ok(Some(match old {
        Attribute::Literal(literal) => Attribute::Literal(change_elements(literal, 0, expression, site)?),
        Attribute::Integers(values) => Attribute::Integers(integers(values)?),
        Attribute::NarrowIntegers(element, values) => Attribute::NarrowIntegers(*element, integers(values)?),
        Attribute::Array(items) => Attribute::Array(
            items.iter().filter_map(|it| change_attribute(it, expression, site).transpose()).try_collect()?,
        ),
        Attribute::String(text) => Attribute::String(with(text.as_str().into())?.to_string()),
        Attribute::Dialect(text) => Attribute::Dialect(with(text.as_str().into())?.to_string()),
        _ => return Err(format!("the attribute {old} cannot be changed")),
    }))
}
