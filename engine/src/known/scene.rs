//! What an expression can see of a program: its ops, their attributes, and the values that the reference gave them.

use super::number::{integer, parts, value_of};
use itertools::Itertools;
use lockstep_interp::constants;
use lockstep_ir::{Attribute, Attributes, Element, Function, Literal, Op, Type};
use minijinja::value::{Enumerator, Object, ObjectRepr};
use minijinja::{Value, context};
use std::sync::{Arc, OnceLock};

pub const ELEMENT_VARIABLES: [&str; 8] = ["x", "y", "z", "result", "index", "want", "it", "position"];
pub const SITE_VARIABLES: [&str; 8] = ["X", "Y", "Z", "R", "name", "operands", "attributes", "ops"];
#[rustfmt::skip]
pub const TENSOR_FIELDS: [&str; 20] = [
    "values", "shape", "rank", "type", "bits", "least", "greatest", "tiny", "epsilon", "scale", "zero_point",
    "min", "max", "max_abs", "has_nan", "has_inf", "has_subnormal", "constant", "op", "id",
];

/// One function on one row of input.
#[derive(Debug)]
pub struct Scene {
    pub function: Function,
    /// In the order of a walk.
    pub ops: Vec<Op>,
    /// Empty if the function's values are not known.
    values: Vec<Option<Literal>>,
    /// For each value, the op that gives it, and whether it depends on no argument.
    sources: Vec<(Option<usize>, bool)>,
    summaries: Vec<OnceLock<Value>>,
}

/// An op of a scene.
#[derive(Clone, Debug)]
pub struct Site {
    pub scene: Arc<Scene>,
    pub at: usize,
}

/// The variables of one evaluation: a site, one element of its first result, and any more that the caller has.
#[derive(Debug)]
struct Scope(Site, usize, Vec<(&'static str, Value)>);

#[derive(Debug)]
struct Tensor(Arc<Scene>, lockstep_ir::Value);

#[derive(Debug)]
struct Elements(Arc<Scene>, lockstep_ir::Value);

impl Scene {
    pub fn new(function: &Function, values: Vec<Option<Literal>>) -> Scene {
        let ops = function.body.walk().cloned().collect_vec();
        let mut sources = constants(function).into_iter().map(|is_constant| (None, is_constant)).collect_vec();
        for (at, op) in ops.iter().enumerate() {
            op.results.iter().for_each(|result| sources[result.index()].0 = Some(at));
        }
        let summaries = vec![OnceLock::new(); sources.len()];
        Scene { function: function.clone(), ops, values, sources, summaries }
    }

    pub fn value(&self, value: lockstep_ir::Value) -> Option<&Literal> {
        let constant = || self.ops[self.sources[value.index()].0?].as_any_constant();
        self.values.get(value.index()).and_then(Option::as_ref).or_else(constant)
    }

    /// The type that a value really had, which settles any open sizes.
    pub fn ty(&self, value: lockstep_ir::Value) -> &Type {
        self.value(value).map_or(&self.function[value], |literal| &literal.ty)
    }
}

impl Site {
    pub fn op(&self) -> &Op {
        &self.scene.ops[self.at]
    }

    /// That of its first result.
    pub fn shape(&self) -> &[usize] {
        self.op().results.first().map_or(&[], |&result| self.scene.ty(result).shape())
    }

    /// Whether it runs once, so that the scene has all the values that it ever sees.
    pub fn is_statement(&self) -> bool {
        !self.scene.values.is_empty() && self.scene.function.body.ops.contains(self.op())
    }

    pub fn variables(&self, element: usize, more: Vec<(&'static str, Value)>) -> Value {
        Value::from_object(Scope(self.clone(), element, more))
    }

    fn tensor(&self, value: &lockstep_ir::Value) -> Value {
        Value::from_object(Tensor(self.scene.clone(), *value))
    }

    /// The element of a value that broadcasting puts at a position of the result.
    fn broadcast(&self, value: &lockstep_ir::Value, element: usize) -> Option<Value> {
        let literal = self.scene.value(*value)?;
        let shape = self.shape();
        let skipped = shape.len().checked_sub(literal.ty.shape().len())?;
        let mut at = 0;
        for ((&own, &size), index) in
            literal.ty.shape().iter().zip(&shape[skipped..]).zip(&index_of(shape, element)[skipped..])
        {
            (own == size || own == 1).then_some(())?;
            at = at * own + index.checked_rem(own)?;
        }
        Some(value_of(literal.ty.element(), literal.element(at)))
    }
}

pub fn index_of(shape: &[usize], element: usize) -> Vec<usize> {
    let stride = |axis: usize| shape[axis + 1..].iter().product::<usize>().max(1);
    shape.iter().enumerate().map(|(axis, size)| element / stride(axis) % size.max(&1)).collect()
}

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let Scope(site, element, more) = &**self;
        let key = key.as_str()?;
        let op = site.op();
        let scene = &site.scene;
        if let Some((_, value)) = more.iter().find(|(name, _)| *name == key) {
            return Some(value.clone());
        }
        let operand = |names: &str| op.operands.get(names.find(key)?);
        match key {
            "x" | "y" | "z" => site.broadcast(operand("xyz")?, *element),
            "X" | "Y" | "Z" => operand("XYZ").map(|operand| site.tensor(operand)),
            "result" => site.broadcast(op.results.first()?, *element),
            "R" => op.results.first().map(|result| site.tensor(result)),
            "index" => Some(index_of(site.shape(), *element).into()),
            "name" => Some(op.name.as_ref().into()),
            "operands" => Some(op.operands.iter().map(|operand| site.tensor(operand)).collect()),
            "attributes" => Some(dictionary(&op.attributes)),
            "ops" => Some(
                (0..scene.ops.len()).map(|at| Site { at, ..site.clone() }.variables(*element, Vec::new())).collect(),
            ),
            _ => None,
        }
    }
}

impl Object for Tensor {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let scene = &self.0;
        let value = self.1;
        let ty = scene.ty(value);
        let (source, is_constant) = scene.sources[value.index()];
        let element = ty.element();
        let format = if let Element::Complex(format) = element { Some(format) } else { element.float() };
        Some(match key.as_str()? {
            "values" => scene.value(value).map(|_| Value::from_object(Elements(scene.clone(), value)))?,
            "shape" => ty.shape().to_vec().into(),
            "rank" => ty.shape().len().into(),
            "type" => element.to_string().into(),
            "bits" => element.width().into(),
            "least" => format.map_or_else(|| integer(element.range().0), |it| (-it.max_finite()).into()),
            "greatest" => format.map_or_else(|| integer(element.range().1), |it| it.max_finite().into()),
            "tiny" => format?.min_normal().into(),
            "epsilon" => (-f64::from(format?.fraction_bits())).exp2().into(),
            "scale" => ty.quantization()?.scales().next()?.into(),
            "zero_point" => ty.quantization()?.zero_points().next()?.into(),
            "constant" => is_constant.into(),
            "op" => source
                .map(|at| Site { scene: scene.clone(), at }.variables(0, Vec::new()))
                .unwrap_or(context!(name => "")),
            "id" => value.0.into(),
            key => {
                let literal = scene.value(value)?;
                scene.summaries[value.index()].get_or_init(|| summary(literal)).get_attr(key).ok()?
            }
        })
    }
}

/// The extremes leave NaN out, and take the parts of a complex number one by one.
fn summary(literal: &Literal) -> Value {
    let element = literal.ty.element();
    let numbers = || literal.elements().flat_map(|bits| parts(&value_of(element, bits)));
    let (min, max, tiny) = match element {
        Element::Float(format) | Element::Complex(format) => {
            let min = numbers().fold(f64::INFINITY, f64::min);
            let max = numbers().fold(f64::NEG_INFINITY, f64::max);
            (min.into(), max.into(), format.min_normal())
        }
        _ => {
            let integers = || literal.elements().map(|bits| value_of(element, bits));
            (integers().min().unwrap_or_default(), integers().max().unwrap_or_default(), 0.0)
        }
    };
    context! {
        min,
        max,
        max_abs => numbers().map(f64::abs).fold(0.0, f64::max),
        has_nan => numbers().any(f64::is_nan),
        has_inf => numbers().any(f64::is_infinite),
        has_subnormal => numbers().any(|number| number != 0.0 && number.abs() < tiny),
    }
}

impl Object for Elements {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let literal = self.0.value(self.1)?;
        let at = key.as_usize().filter(|&at| at < literal.ty.count())?;
        Some(value_of(literal.ty.element(), literal.element(at)))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.0.ty(self.1).count())
    }
}

/// The fields of a record also stand under their own names.
fn dictionary(attributes: &Attributes) -> Value {
    let inner = attributes.0.iter().filter_map(|(_, value)| fields(value)).flat_map(|fields| fields.0);
    inner.chain(attributes.0.iter().cloned()).map(|(name, value)| (name.to_string(), attribute(&value))).collect()
}

/// An array of numbers is a flat list, whatever its shape.
fn attribute(given: &Attribute) -> Value {
    match given {
        Attribute::Unit => true.into(),
        Attribute::Literal(literal) if literal.ty.is_scalar() => value_of(literal.ty.element(), literal.element(0)),
        Attribute::Literal(literal) => literal.elements().map(|bits| value_of(literal.ty.element(), bits)).collect(),
        Attribute::Integers(values) | Attribute::NarrowIntegers(_, values) => values.clone().into(),
        Attribute::Array(items) => items.iter().map(attribute).collect(),
        Attribute::Type(ty) => ty.to_string().into(),
        Attribute::String(text) | Attribute::Symbol(text) => text.as_str().into(),
        _ => match fields(given) {
            Some(fields) => dictionary(&fields),
            None => given.keyword().map_or_else(|| given.to_string().into(), Value::from),
        },
    }
}

/// The case of an enumeration would read as a record with one field that has no value.
fn fields(given: &Attribute) -> Option<Attributes> {
    given.fields().filter(|_| !matches!(given, Attribute::Dialect(text) if !text.contains('=')))
}
