//! Matrix products and convolutions.

use super::reduce::windows;
use crate::Liberty;
use crate::dialects::call::unknown;
use crate::dialects::{Call, TensorOp, op};
use crate::tensor::{Fold, Result, Stop, Tensor, each, require, sizes};
use itertools::Itertools;
use lockstep_ir::{Attribute, Element, Float, syntax};

pub const OPS: &[TensorOp] = &[
    op("hlo.dot", "_ _ -> T", |c| accumulated(c, |x, y| x.dot(y, [&[]; 2], [&[x.axis(-1)?], &[y.axis(0)?]]))),
    op("hlo.dot_general", "_ _ -> T", |c| {
        let [a, b, m, n] = c.record("dot_dimension_numbers", DOT_FIELDS)?;
        let multiply = |x: &Tensor, y: &Tensor| dot_general(x, y, [&a, &b], [&m, &n]);
        match c.op.attributes.get("algorithm").filter(|_| c.element().is_ok_and(Element::is_float)) {
            Some(algorithm) => by_algorithm(c, algorithm, multiply),
            None => accumulated(c, multiply),
        }
    })
    .syntax(&syntax::DOT_GENERAL),
    op("chlo.ragged_dot", "_ _ i -> T", ragged_dot),
    op("hlo.convolution", "_ _ -> T", |c| {
        convolution(c, &c.list_or("padding", 2 * c.x(0)?.rank().saturating_sub(2), 0)?)
    })
    .syntax(&syntax::CONVOLUTION),
    op("hlo.dynamic_conv", "_ _ i -> T", |c| convolution(c, &c.indices(2)?)),
];

/// A `tf32` has the fraction of an `f16` and the range of an `f32`, and hardware may cut where it should round.
const TF32_BITS: u32 = 10;

const DOT_FIELDS: [&str; 4] =
    ["lhs_batching_dimensions", "rhs_batching_dimensions", "lhs_contracting_dimensions", "rhs_contracting_dimensions"];

/// Multiplies the first two operands in the result's type, or in their own if that is a wider one.
fn accumulated(c: &Call, multiply: impl FnOnce(&Tensor, &Tensor) -> Result<Tensor>) -> Result<Tensor> {
    let x = c.x(0)?;
    let y = c.x(1)?;
    let result = c.element()?;
    let own = x.element();
    let other = y.element();
    require!(
        own == other
            || own.width().max(other.width()) <= result.width() && own.width().min(other.width()) < result.width(),
        "operands of one element type"
    );
    let wide = if own.width() > result.width() { own } else { result };
    let operand = |position: usize| {
        let x = c.x(position)?.convert(wide)?;
        if !may_be_tf32(c, position)? || !matches!(wide, Element::Float(Float::F32) | Element::Complex(Float::F32)) {
            return Ok(x);
        }
        x.off_by(Liberty::TensorFloat, || x.abs()?.mul(libm::ldexp(1.0, -(TF32_BITS as i32))))
    };
    multiply(&operand(0)?, &operand(1)?)?.convert(result)
}

/// Whether an operand may be cut to TensorFloat-32, and has bits to lose by that.
fn may_be_tf32(c: &Call, position: usize) -> Result<bool> {
    let precision = match c.op.attributes.get("precision_config") {
        Some(Attribute::Array(each)) => each.get(position).and_then(Attribute::keyword),
        _ => None,
    };
    let is_narrow = c.x(position)?.element().float().is_some_and(|format| format.fraction_bits() <= TF32_BITS);
    Ok(c.mode.contract.allows(Liberty::TensorFloat) && precision != Some("HIGHEST") && !is_narrow)
}

/// Multiplies in the precision that a `#stablehlo.dot_algorithm` names. The specification lets a compiler use more, so
/// the reference rounds as little as it may, and its bounds allow the rest.
fn by_algorithm(
    c: &Call,
    algorithm: &Attribute,
    multiply: impl FnOnce(&Tensor, &Tensor) -> Result<Tensor>,
) -> Result<Tensor> {
    let text = algorithm.to_string();
    let field = |name: &str| {
        let value =
            text.split(['<', ',', '>']).find_map(|field| field.split_once('=').filter(|(own, _)| own.trim() == name));
        value.map(|(_, value)| value.trim()).ok_or_else(|| Stop::Invalid(format!("`{name}` in its algorithm")))
    };
    let format = |name: &str| {
        let word = field(name)?;
        let format = Float::FORMATS.into_iter().find(|format| format.name() == word);
        format.map_or_else(|| unknown(name, word), Ok)
    };
    let sums = format("accumulation_type")?;
    let operand = |position, side: &str| {
        let precision = format!("{side}_precision_type");
        let (bits, least) = match field(&precision)? {
            "tf32" => (TF32_BITS, Float::F32.min_normal()),
            _ => format(&precision).map(|it| (it.fraction_bits(), it.min_normal()))?,
        };
        let components = field(&format!("{side}_component_count"))?.parse().unwrap_or(1_u32).clamp(1, 8);
        let x = c.x(position)?;
        let own = crate::kernel::format(x.element());
        let wide = x.convert(Element::Float(sums))?;
        if own.fraction_bits() <= bits && own.min_normal() >= least {
            return Ok(wide);
        }
        // Of several components, the products of the smaller ones are left out.
        let error = libm::ldexp(f64::from(components), -((bits * components) as i32));
        wide.within(|| wide.abs()?.max(least)?.mul(error))
    };
    multiply(&operand(0, "lhs")?, &operand(1, "rhs")?)?.convert(c.element()?)
}

fn dot_general(x: &Tensor, y: &Tensor, batch: [&[i64]; 2], contracted: [&[i64]; 2]) -> Result<Tensor> {
    let ours = x.axes(&[batch[0], contracted[0]].concat())?;
    let theirs = y.axes(&[batch[1], contracted[1]].concat())?;
    let ours = ours.split_at(batch[0].len());
    let theirs = theirs.split_at(batch[1].len());
    x.dot(y, [ours.0, theirs.0], [ours.1, theirs.1])
}

/// Consecutive stretches of one axis of the first operand each make a product of their own.
fn ragged_dot(c: &Call) -> Result<Tensor> {
    let [a, b, m, n] = c.record("ragged_dot_dimension_numbers", DOT_FIELDS)?;
    let [ragged, group] =
        c.record("ragged_dot_dimension_numbers", ["lhs_ragged_dimensions", "rhs_group_dimensions"])?;
    let lengths = c.x(2)?.convert(Element::Int(64))?;
    let last = c.x(2)?.axis(-1)?;
    require!(ragged.len() == 1 && group.len() <= 1, "one ragged axis, and at most one of groups");
    accumulated(c, |x, y| {
        let axis = x.axis(ragged[0])?;
        let ends = lengths.scan(Fold::Add, last)?;
        if a.contains(&ragged[0]) {
            return dot_general(x, y, [&a, &b], [&m, &n]);
        }
        let leading =
            x.axes(&a)?.into_iter().chain(x.other_axes(&x.axes(&[&a[..], &m].concat())?)).take(last).collect_vec();
        let bound = |all: &Tensor, at| all.at(last, at)?.broadcast_in(x.shape(), &leading);
        let place = x.iota(axis, lengths.element())?;
        let starts = ends.sub(&lengths)?;
        let past_group = |axes: &[i64]| {
            axes.iter().map(|&axis| axis - i64::from(group.first().is_some_and(|&group| axis > group))).collect_vec()
        };
        let parts = each(0..lengths.shape()[last], |at| {
            let own = place.ge(bound(&starts, at)?)?.and(place.lt(bound(&ends, at)?)?)?.select(x, 0.0)?;
            let y = group.first().map_or(Ok(y.clone()), |&group| y.at(y.axis(group)?, at))?;
            dot_general(&own, &y, [&a, &past_group(&b)], [&m, &past_group(&n)])
        })?;
        if group.is_empty() {
            Tensor::stack(&parts, 0)
        } else {
            Tensor::stack(&parts, 0)?.reduce(Fold::Add, &[0], false)
        }
    })
}

/// The axes of a convolution's input, filter and output, in the order that [`Tensor::convolve`] has them.
struct Layout {
    input: Vec<usize>,
    filter: Vec<usize>,
    output: Vec<usize>,
}

impl Layout {
    fn read(c: &Call) -> Result<Layout> {
        if let Attribute::Dialect(text) = c.attribute("dimension_numbers")?
            && !text.contains('=')
        {
            return Layout::parse(text)
                .ok_or_else(|| Stop::Invalid(format!("a layout such as [b, 0, f]x[0, i, o]->[b, 0, f], not {text}")));
        }
        let axes = |fields| sizes(&c.record::<3>("dimension_numbers", fields)?.concat());
        Ok(Layout {
            input: axes(["input_batch_dimension", "input_spatial_dimensions", "input_feature_dimension"])?,
            filter: axes([
                "kernel_spatial_dimensions",
                "kernel_input_feature_dimension",
                "kernel_output_feature_dimension",
            ])?,
            output: axes(["output_batch_dimension", "output_spatial_dimensions", "output_feature_dimension"])?,
        })
    }

    fn parse(text: &str) -> Option<Layout> {
        let lists =
            text.split('[').skip(1).map(|list| Some(list.split_once(']')?.0.split(',').map(str::trim).collect_vec()));
        let axes = lists.zip([(&["b"][..], &["f"][..]), (&[], &["i", "o"]), (&["b"], &["f"])]).map(
            |(names, (before, after))| {
                let names = names?;
                let text = |names: &'static [&str]| names.iter().map(ToString::to_string);
                let wanted = text(before)
                    .chain((0..names.len().checked_sub(2)?).map(|axis| axis.to_string()))
                    .chain(text(after));
                wanted.map(|wanted| names.iter().position(|name| *name == wanted)).collect()
            },
        );
        let [input, filter, output] = axes.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some(Layout { input, filter, output })
    }
}

fn convolution(c: &Call, padding: &[i64]) -> Result<Tensor> {
    let Layout { input, filter, output } = Layout::read(c)?;
    let groups = sizes(&[c.int_or("feature_group_count", 1)?, c.int_or("batch_group_count", 1)?])?;
    require!(
        output.iter().copied().sorted().eq(0..input.len()) && filter.len() == input.len() && input.len() >= 2,
        "layouts of one rank"
    );
    let convolve = |x: &Tensor, weights: &Tensor| {
        let weights = weights.transpose(&filter)?;
        let spatial = input.len() - 2;
        let reversed = c.list_or("window_reversal", spatial, 0)?.into_iter().positions(|flag| flag != 0).collect_vec();
        let windows = windows(
            c,
            &weights.shape()[..spatial].iter().map(|&size| size as i64).collect_vec(),
            padding,
            ["lhs_dilation", "rhs_dilation"],
        )?;
        x.transpose(&input)?
            .convolve(&weights.reverse(&reversed)?, &windows, groups[0], groups[1])?
            .untranspose(&output)
    };
    let result = accumulated(c, convolve)?;
    let bounded = match result.element() {
        Element::Int(width @ 2..64) => Element::Int(width.max(8)),
        Element::UInt(width @ ..64) => Element::UInt(width.max(8)),
        _ => return Ok(result),
    };
    // XLA folds this op with saturation on purpose, at no fewer than 8 bits.
    result.or_else(Liberty::SignedOverflow, || {
        let wide = |position| c.x(position)?.settled().convert(Element::Int(64));
        let (least, greatest) = bounded.range();
        convolve(&wide(0)?, &wide(1)?)?.clamp(least as f64, greatest as f64)?.convert(result.element())
    })
}
