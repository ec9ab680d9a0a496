//! The verifier's part: element types by a rule in a short notation, and shapes by running the op without elements.
//!
//! A rule such as `B T T -> T` has a letter for each operand and result. All uses of one capital letter have the same
//! element type, where a quantized number counts as the float that it stands for. `?` marks an operand that may be
//! missing or `none`, and `*` any number of values.

use super::{Call, Run, Shapes, TensorOp};
use crate::batch::{Batch, Cells};
use crate::contract;
use crate::tensor::{Goal, Mode, Result, Stop, require};
use itertools::Itertools;
use lockstep_ir::{Element, Expectation, Site, Type};

/// Constants up to this size are shown to the op, since they may be its axes or sizes.
const MAX_CONSTANT: usize = 256;

/// A letter, what it stands for, and the elements that fit.
type Class = (char, &'static str, fn(Element) -> bool);

pub const CLASSES: [Class; 12] = [
    ('T', "one type", |_| true),
    ('U', "a second type", |_| true),
    ('N', "one type of number", |element| element != Element::BOOL),
    ('O', "one type that is not complex", |element| !element.is_complex()),
    ('F', "one float or complex type", |element| element.is_float() || element.is_complex()),
    ('R', "one float type", Element::is_float),
    ('C', "one complex type", Element::is_complex),
    ('I', "one integer type", |element| element.is_int() || element.is_unsigned()),
    ('B', "i1", |element| element == Element::BOOL),
    ('i', "any integer type", |element| element.is_int() || element.is_unsigned()),
    ('r', "any float type", Element::is_float),
    ('_', "anything", |_| true),
];

/// Whether the op's shapes are checked only when it runs. The dialect's own verifier does not check them, so files that
/// are valid to it, TensorFlow's tests among them, have them wrong in functions that are never run.
pub fn is_lax(name: &str) -> bool {
    const TF: &str = "AddN AvgPool ConcatOffset ConcatV2 Const Gather GatherV2 MatrixDiagV2 MatrixDiagV3 \
        MatrixSetDiagV3 MaxPool Rank ReverseSequence SpaceToDepth";
    const TFL: &str = "arg_max average_pool_2d conv_2d depthwise_conv_2d dequantize fully_connected max_pool_2d mean \
        one_hot pseudo_const rank reduce_all reduce_any reduce_max reduce_prod select sum tile transpose_conv";
    [("tf.", TF), ("tfl.", TFL)]
        .iter()
        .any(|(dialect, ops)| name.strip_prefix(dialect).is_some_and(|name| ops.split(' ').contains(&name)))
}

impl TensorOp {
    pub fn verify(&self, site: &Site) -> Result<(), Expectation> {
        match self.verify_all(site) {
            Err(Stop::Invalid(expectation)) => Err(expectation.into()),
            _ => Ok(()),
        }
    }

    fn verify_all(&self, site: &Site) -> Result<()> {
        let regions = &site.op.regions;
        require!(
            self.regions.is_none_or(|count| count == regions.len()),
            "{} regions",
            self.regions.unwrap_or_default()
        );
        let ends =
            |region: &lockstep_ir::Region| region.ops.last().is_some_and(|last| crate::ops::may_terminate(&last.name));
        require!(regions.iter().all(ends), "regions that end with a terminator");
        require!(self.elements_fit(site.operands, site.results), "{}", self.describe_types());
        let mut types = site.operands.iter().chain(site.results);
        require!(types.clone().all(|ty| !ty.is_memory()), "no memref");
        self.check.map_or(Ok(()), |check| check(site))?;
        if matches!(self.run, Run::Slots(_) | Run::Terminator) {
            return Ok(());
        }
        require!(types.clone().all(|ty| ty.is_tensor() || matches!(ty, Type::Opaque(_))), "tensors");
        match self.shapes {
            _ if is_lax(&site.op.name) => Ok(()),
            _ if types.any(|ty| matches!(ty, Type::Opaque(text) if &**text != "none")) => Ok(()),
            Shapes::Same => {
                let all = site.operands.iter().chain(site.results);
                require!(all.tuple_combinations().all(|(a, b)| a.shape_fits(b)), "operands and a result of one shape");
                self.run_on_shapes(site)
            }
            Shapes::Broadcast => sizes_broadcast(site.operands).and_then(|()| self.run_on_shapes(site)),
            Shapes::Derived => self.run_on_shapes(site),
        }
    }

    fn run_on_shapes(&self, site: &Site) -> Result<()> {
        if site.operands.iter().any(|ty| matches!(ty, Type::Dynamic(_)))
            || site.operands.iter().chain(site.results).any(|ty| ty.is_too_large())
        {
            return Ok(());
        }
        let mode = Mode::new(Goal::Shapes, &contract::MLIR, usize::MAX);
        let operand = |(at, &ty): (usize, &&Type)| match site.constant(at) {
            Some(value) if value.ty == *ty && ty.count() <= MAX_CONSTANT => {
                Some(mode.wrap(Batch { ty: ty.clone(), cells: Cells::Exact(value.to_words()) }))
            }
            _ => ty.is_tensor().then(|| mode.shaped(ty.clone())),
        };
        self.invoke(Call::without_machine(
            site.op,
            site.function,
            site.operands.iter().enumerate().map(operand).collect(),
            mode.clone(),
        ))
        .map(drop)
    }

    pub fn elements_fit(&self, operands: &[&Type], results: &[&Type]) -> bool {
        let (takes, gives) = self.types.split_once("->").expect("a rule has an arrow");
        let Some(pairs) = letters(takes, operands).zip(letters(gives, results)) else { return false };
        let mut bound = [None; CLASSES.len()];
        pairs.0.into_iter().chain(pairs.1).all(|(letter, ty)| {
            let class = CLASSES.iter().position(|class| class.0 == letter).expect("a rule has only known letters");
            let element = ty.expressed();
            element == Element::Opaque
                || CLASSES[class].2(element)
                    && (!letter.is_uppercase() || *bound[class].get_or_insert(element) == element)
        })
    }

    fn describe_types(&self) -> String {
        let sides = self.types.split("->").map(|side| format!("({})", side.split_whitespace().join(", "))).join(" -> ");
        let used = CLASSES
            .iter()
            .filter(|class| self.types.contains(class.0))
            .map(|(letter, meaning, _)| format!("{letter} is {meaning}"))
            .join(" and ");
        if used.is_empty() { sides } else { format!("elements {sides} where {used}") }
    }
}

/// Pairs each type with its letter, if there are as many types as the rule allows.
fn letters<'a>(rule: &str, types: &[&'a Type]) -> Option<Vec<(char, &'a Type)>> {
    let required = rule.split_whitespace().filter(|token| token.len() == 1).count();
    let (mut spare, mut letters) = (types.len().checked_sub(required)?, Vec::new());
    for token in rule.split_whitespace() {
        let extra = if token.ends_with('*') { spare } else { spare.min(usize::from(token.ends_with('?'))) };
        letters.extend(std::iter::repeat_n(token.chars().next()?, extra + usize::from(token.len() == 1)));
        spare -= extra;
    }
    (spare == 0).then(|| letters.into_iter().zip(types.iter().copied()).collect())
}

/// Checks the sizes that are known, even where others are not.
fn sizes_broadcast(operands: &[&Type]) -> Result<()> {
    for (x, y) in operands.iter().filter_map(|ty| ty.sizes()).tuple_combinations() {
        let clashes =
            |(a, b): (&Option<usize>, &Option<usize>)| a.zip(*b).is_some_and(|(a, b)| a != b && a != 1 && b != 1);
        require!(!x.iter().rev().zip(y.iter().rev()).any(clashes), "shapes that broadcast");
    }
    Ok(())
}
