//! StableHLO's ops in `jax.lax`.

use super::array::{dtype, tuple};
use super::function::{Expression, Writer};
use itertools::Itertools;
use lockstep_ir::{Attribute, Op};

/// The ops whose operands are all the arguments of a function. A colon leads its name where that is another.
const PLAIN: &str = "abs acos acosh add and:bitwise_and asin asinh atan atan2 atanh bessel_i1e cbrt ceil clamp complex conj \
    cosh cosine:cos count_leading_zeros:clz digamma divide:div erf erf_inv erfc exponential:exp \
    exponential_minus_one:expm1 floor fma imag is_finite lgamma log log_plus_one:log1p logistic maximum:max minimum:min \
    mulhi multiply:mul negate:neg next_after:nextafter not:bitwise_not or:bitwise_or polygamma popcnt:population_count \
    power:pow real remainder:rem round_nearest_afz:round rsqrt select shift_left shift_right_arithmetic \
    shift_right_logical sign sine:sin sinh sqrt square subtract:sub tan tanh xor:bitwise_xor zeta";

/// JAX would otherwise add ops that count a negative index from the end, or that mask one which is out of range.
const NO_WRAPPING: &str = "allow_negative_indices=False";
const NO_MASKING: &str = "mode=\"promise_in_bounds\"";

pub fn spell(writer: &mut Writer, op: &Op) -> Option<Expression> {
    let name = op.name.split_once('.')?.1;
    let name = if op.dialect() == "chlo" { name.trim_start_matches("broadcast_") } else { name };
    let operands = writer.expressions(&op.operands);
    let all = operands.join(", ");
    let [x, y] = [0, 1].map(|at| operands.get(at).map_or("", String::as_str));
    let result = writer.function[*op.results.first()?].clone();
    let (shape, element) = (tuple(result.shape()), dtype(result.element()));
    let integers = |name: &str| op.attributes.get(name)?.to_integers();
    let list = |name: &str| integers(name).map(tuple);
    let one = |name: &str| op.attributes.int(name);
    let keyword = |name: &str| op.attributes.get(name)?.keyword().filter(|it| it.chars().all(char::is_alphabetic));
    let or_none = |name: &str| list(name).unwrap_or("None".into());
    let pairs = |name: &str| integers(name).map_or("\"VALID\"".into(), |ends| tuple(ends.chunks(2).map(tuple)));
    let call = match name {
        "all_reduce" => {
            let fold = combiner(op, &[("add", "psum"), ("minimum", "pmin"), ("maximum", "pmax")])?;
            let groups = op.attributes.literal("replica_groups")?.ty.shape().get(1).filter(|&&size| size > 0)?;
            format!(
                "{fold}({x}, \"replica\", axis_index_groups={:?})",
                integers("replica_groups")?.chunks(*groups).collect_vec()
            )
        }
        "bitcast_convert" => format!("bitcast_convert_type({x}, {element})"),
        "broadcast_in_dim" => format!("broadcast_in_dim({x}, {shape}, {})", list("broadcast_dimensions")?),
        "case" | "if" => {
            let branches =
                op.regions.iter().map(|region| writer.callable(region)).collect::<Option<Vec<_>>>()?.join(", ");
            if name == "if" { format!("cond({x}, {branches})") } else { format!("switch({x}, [{branches}])") }
        }
        "compare" => format!("{}({all})", keyword("comparison_direction")?.to_lowercase()),
        "concatenate" => format!("concatenate([{all}], {})", one("dimension")?),
        "convert" => format!("convert_element_type({x}, {element})"),
        "convolution" => format!(
            "conv_general_dilated({all}, {}, {}, {}, {}, {}, {}, {}, preferred_element_type={element})",
            list("window_strides").unwrap_or_else(|| tuple(result.shape().iter().skip(2).map(|_| 1))),
            pairs("padding"),
            or_none("lhs_dilation"),
            or_none("rhs_dilation"),
            layout(op)?,
            one("feature_group_count").unwrap_or(1),
            one("batch_group_count").unwrap_or(1),
        ),
        "dot" => format!("dot({all}, preferred_element_type={element})"),
        "dot_general" => {
            let sides =
                |kind| fields(op, "dot", &[&format!("lhs_{kind}_dimensions"), &format!("rhs_{kind}_dimensions")]);
            format!(
                "dot_general({all}, (({}), ({})), preferred_element_type={element})",
                sides("contracting")?,
                sides("batching")?
            )
        }
        "dynamic_slice" => format!("dynamic_slice({x}, [{}], {shape}, {NO_WRAPPING})", operands[1..].join(", ")),
        "dynamic_update_slice" => format!("{name}({x}, {y}, [{}], {NO_WRAPPING})", operands[2..].join(", ")),
        "fft" => format!("fft({x}, lax.FftType.{}, {})", keyword("fft_type")?, list("fft_length")?),
        "gather" => {
            let names = [
                "offset_dims",
                "collapsed_slice_dims",
                "start_index_map",
                "operand_batching_dims",
                "start_indices_batching_dims",
            ];
            format!(
                "gather({all}, lax.GatherDimensionNumbers({}), {}, {NO_MASKING})",
                fields(op, "", &names)?,
                list("slice_sizes")?
            )
        }
        "iota" => format!("broadcasted_iota({element}, {shape}, {})", one("iota_dimension")?),
        "optimization_barrier" => return Some(Expression::Many(format!("lax.{name}([{all}])"))),
        "pad" => {
            let [low, high, between] = ["edge_padding_low", "edge_padding_high", "interior_padding"].map(integers);
            format!("pad({all}, {:?})", itertools::izip!(low?, high?, between?).collect_vec())
        }
        "reduce" if operands.len() == 2 => {
            format!("reduce({all}, {}, {})", writer.callable(&op.regions[0])?, list("dimensions")?)
        }
        "reduce_precision" => format!("reduce_precision({x}, {}, {})", one("exponent_bits")?, one("mantissa_bits")?),
        "reduce_window" if operands.len() == 2 => format!(
            "reduce_window({all}, {}, {}, {}, {}, {}, {})",
            writer.callable(&op.regions[0])?,
            list("window_dimensions")?,
            or_none("window_strides"),
            pairs("padding"),
            or_none("base_dilations"),
            or_none("window_dilations"),
        ),
        "reshape" => format!("reshape({x}, {shape})"),
        "reverse" => format!("rev({x}, {})", list("dimensions")?),
        "round_nearest_even" => format!("round({x}, lax.RoundingMethod.TO_NEAREST_EVEN)"),
        "scatter" => {
            let kinds = [
                ("", "scatter"),
                ("add", "scatter_add"),
                ("multiply", "scatter_mul"),
                ("minimum", "scatter_min"),
                ("maximum", "scatter_max"),
            ];
            let names = [
                "update_window_dims",
                "inserted_window_dims",
                "scatter_dims_to_operand_dims",
                "input_batching_dims",
                "scatter_indices_batching_dims",
            ];
            let promises =
                ["indices_are_sorted", "unique_indices"].into_iter().filter(|name| one(name).is_some_and(|it| it != 0));
            let promises = promises.map(|name| format!("{name}=True, ")).join("");
            format!(
                "{}({all}, lax.ScatterDimensionNumbers({}), {promises}{NO_MASKING})",
                combiner(op, &kinds)?,
                fields(op, "scatter", &names)?
            )
        }
        "slice" => format!("slice({x}, {}, {}, {})", list("start_indices")?, list("limit_indices")?, list("strides")?),
        "top_k" => format!("top_k({x}, {})", one("k")?),
        "transpose" => format!("transpose({x}, {})", list("permutation")?),
        "while" => {
            let [condition, body] = [0, 1].map(|at| writer.callable(&op.regions[at]));
            match operands.len() {
                1 => format!("while_loop({}, {}, {x})", condition?, body?),
                _ => format!("while_loop(lambda s: ({})(*s), lambda s: ({})(*s), ({all}))", condition?, body?),
            }
        }
        _ => {
            let mut names = PLAIN.split_whitespace().map(|pair| pair.split_once(':').unwrap_or((pair, pair)));
            format!("{}({all})", names.find(|(own, _)| *own == name)?.1)
        }
    };
    Some(writer.returned(op, format!("lax.{call}")))
}

/// The function for the one op in an op's region. The empty name stands for none.
fn combiner(op: &Op, functions: &[(&str, &'static str)]) -> Option<&'static str> {
    let inner = op.regions[0].statements().iter().at_most_one().ok()?;
    let name = inner.map_or(Some(""), |inner| Some(inner.name.split_once('.')?.1))?;
    functions.iter().find(|(own, _)| *own == name).map(|(_, function)| *function)
}

/// Some lists of an op's dimension numbers, between commas.
fn fields(op: &Op, kind: &str, names: &[&str]) -> Option<String> {
    let record = op.attributes.get(format!("{kind}_dimension_numbers").trim_start_matches('_'))?.fields()?;
    Some(
        names
            .iter()
            .map(|name| tuple(record.get(name).and_then(Attribute::to_integers).unwrap_or_default()))
            .join(", "),
    )
}

/// `[b, 0, f]x[0, i, o]->[b, 0, f]` as `("N0C", "0IO", "N0C")`.
fn layout(op: &Op) -> Option<String> {
    let letter = |c: char| "bfio".find(c).map(|at| b"NCIO"[at] as char).or(c.is_ascii_digit().then_some(c));
    let text = op.attributes.get("dimension_numbers")?.to_string();
    let lists = text.split('[').skip(1).filter_map(|list| Some(list.split_once(']')?.0));
    Some(tuple(lists.map(|list| format!("\"{}\"", list.chars().filter_map(letter).join("")))))
        .filter(|_| !text.contains('='))
}
