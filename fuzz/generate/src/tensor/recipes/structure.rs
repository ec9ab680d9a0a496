//! Loops, branches and calls, and the ops that only pass a tensor on: alone, in a tuple, a list or a variable.

use super::Kind::{Control, Move};
use super::{Recipe, recipe};
use crate::tensor::cell::I32;
use crate::tensor::draft::{Draft, Given, moved};
use crate::tensor::values::Domain;
use crate::tensor::writer::Writer;
use lockstep_ir::{Element, Type, Value};

pub const RECIPES: &[Recipe] = &[
    recipe(Control, "hlo.while tfl.while", |w, x, _| w.counted_loop(x)).common(),
    recipe(Control, "tf.WhileRegion", |w, x, _| w.counted_loop(x).map(stateless)).common(),
    recipe(Control, "tf.While", |w, x, _| w.counted_loop(x).map(|d| stateless(w.functional(d, &["cond", "body"]))))
        .common(),
    recipe(Control, "hlo.if tfl.if", |w, x, _| w.branch(x, true, false)),
    recipe(Control, "hlo.case", |w, x, _| w.branch(x, false, false)),
    recipe(Control, "tf.IfRegion", |w, x, _| w.branch(x, true, false).map(stateless)),
    recipe(Control, "tf.CaseRegion", |w, x, _| w.branch(x, false, false).map(stateless)),
    recipe(Control, "tf.If", |w, x, _| {
        w.branch(x, true, true).map(|draft| stateless(w.functional(draft, &["then_branch", "else_branch"])))
    }),
    recipe(Control, "tf.Case", |w, x, _| w.branch(x, false, true).map(|d| stateless(w.functional(d, &["branches"])))),
    recipe(Control, "tf.PartitionedCall tf.StatefulPartitionedCall", |w, x, _| {
        Some(call(w, x, "f")?.text("config", "").text("config_proto", "").text("executor_type", ""))
    }),
    recipe(Control, "hlo.composite", |w, x, _| Some(call(w, x, "decomposition")?.text("name", "lockstep.body"))),
    recipe(Move, "tf.Identity tf.Snapshot tf.StopGradient tf.PreventGradient hlo.optimization_barrier", |_, x, _| {
        Some(moved(&[x]))
    }),
    recipe(Move, "tf.IdentityN", |w, x, _| Some(moved(&[x, w.like(x, &w.shape(x))?]).times(2))),
    recipe(Move, "hlo.get_tuple_element", |w, x, _| {
        let members = [w.like(x, &[])?, x];
        let ty = Type::Tuple(members.map(|member| w.ty(member)).into());
        let tuple = w.commit("stablehlo.tuple", x, moved(&members).typed(ty))?;
        Some(moved(&tuple).narrow_int("index", 1))
    }),
    recipe(Control, "tf.TensorListStack", |w, x, _| Some(moved(&list(w, x)?))).ranks(1, 3),
    recipe(Control, "tf.TensorListGetItem tf.TensorListGather", |w, x, name| {
        let [list, shape] = list(w, x)?;
        let ty = Type::tensor(if name.ends_with("Gather") { &[3] } else { &[] }, I32);
        Some(moved(&[list, w.operand(&ty, &Domain::below(w.shape(x)[0]))?, shape]))
    })
    .ranks(1, 3),
    recipe(Control, "tf.TensorListLength", |w, x, _| Some(moved(&list(w, x)?[..1]).giving(I32))).ranks(1, 3),
];

fn stateless(draft: Draft) -> Draft {
    draft.flag("is_stateless", true)
}

/// A call of a function that the attribute of this name names.
fn call(w: &mut Writer, x: Value, name: &'static str) -> Option<Draft> {
    let body = w.closed(&[x], |w, own| Some(vec![w.body(own[0])]))?;
    Some(moved(&[x]).typed(w.ty(x)).with(name, w.outlined(body)))
}

/// A list with as many items as `x` has rows, after a few changes, and the shape of its items.
fn list(w: &mut Writer, x: Value) -> Option<[Value; 2]> {
    let (rows, item) = (Some(w.shape(x)[0]).filter(|&rows| rows <= 16)?, w.ty(x).with_shape(&w.shape(x)[1..]));
    let (ty, shape) = (Type::opaque(&format!("tensor<!tf_type.variant<{item}>>")), w.i32s(item.shape()));
    let write = |w: &mut Writer, name: &str, operands: &[Value]| {
        Some(w.commit(&format!("tf.{name}"), x, moved(operands).typed(ty.clone()))?[0])
    };
    let index = |w: &mut Writer| w.operand(&Type::tensor(&[], Element::Int(32)), &Domain::below(rows));
    let (count, order) = (w.i32(rows), w.i32s(&w.shuffled(0..rows)));
    let mut list = match w.coin() {
        true => write(w, "TensorListFromTensor", &[x, shape])?,
        false => {
            let blank = write(w, "TensorListReserve", &[shape, count])?;
            write(w, "TensorListScatterIntoExistingList", &[blank, x, order])?
        }
    };
    for _ in 0..w.below(3) {
        let (at, new, longer) = (index(w)?, w.operand(&item, &Domain::Any)?, w.i32(rows + 1));
        list = match w.below(4) {
            0..=1 => write(w, "TensorListSetItem", &[list, at, new])?,
            2 => write(w, "TensorListResize", &[list, longer])?,
            _ => {
                let pushed = write(w, "TensorListPushBack", &[list, new])?;
                let draft = moved(&[pushed, shape]).results([Given::Type(ty.clone()), Given::Moved]);
                w.commit("tf.TensorListPopBack", x, draft)?[0]
            }
        };
    }
    Some([list, shape])
}
