//! Tensor lists and variables.

use super::Kind::Control;
use super::{Recipe, recipe};
use crate::tensor::cell::I32;
use crate::tensor::dialect::Dialect;
use crate::tensor::draft::{ResultType, moved};
use crate::tensor::values::Domain;
use crate::tensor::writer::Writer;
use lockstep_ir::{Element, Type, Value};

pub const RECIPES: &[Recipe] = &[
    recipe(Control, "tf.TensorListStack", |w, x, _| {
        let TensorList { list, shape } = list(w, x)?;
        Some(moved(&[list, shape]))
    })
    .ranks(1, 3),
    recipe(Control, "tf.TensorListGetItem tf.TensorListGather", |w, x, name| {
        let TensorList { list, shape } = list(w, x)?;
        let ty = Type::tensor(if name.ends_with("Gather") { &[3] } else { &[] }, I32);
        Some(moved(&[list, w.operand(&ty, &Domain::below(w.shape(x)[0]))?, shape]))
    })
    .ranks(1, 3),
    recipe(Control, "tf.TensorListLength tf.TensorListElementShape", |w, x, _| {
        Some(moved(&[list(w, x)?.list]).with_element(I32))
    })
    .ranks(1, 3),
    recipe(Control, "tf.ReadVariableOp tfl.read_variable", |w, x, _| Some(moved(&[variable(w, x)?]))),
    recipe(Control, "tf.ResourceGather", |w, x, _| {
        Some(moved(&[variable(w, x)?, w.indices(&[w.small_size()], &Domain::below(w.shape(x)[0]))?]))
    })
    .ranks(1, 3),
    recipe(Control, "tf.VariableShape", |w, x, _| Some(moved(&[variable(w, x)?]).with_element(I32))).ranks(1, 3),
    recipe(Control, "tf.VarIsInitializedOp", |w, x, _| Some(moved(&[variable(w, x)?]).with_element(Element::BOOL))),
];

/// A variable that starts as `x`, after a few changes. What is read between them must stay as it was.
fn variable(w: &mut Writer, x: Value) -> Option<Value> {
    let [open, read, assign] = match w.dialect {
        _ if w.depth > 0 => return None,
        Dialect::Tf => ["tf.VarHandleOp", "tf.ReadVariableOp", "tf.AssignVariableOp"],
        _ => ["tfl.var_handle", "tfl.read_variable", "tfl.assign_variable"],
    };
    let ty = Type::opaque(&format!("tensor<!tf_type.resource<{}>>", w.ty(x)));
    let handle = moved(&[]).typed(ty).text("container", "").text("shared_name", &format!("v{}", w.builder.ops.len()));
    let handle = w.commit(open, x, handle)?[0];
    w.commit(assign, x, moved(&[handle, x]).results([]))?;
    for _ in 0..w.below(3) {
        if w.coin() {
            let before = w.commit(read, x, moved(&[handle]))?;
            w.offer(&before);
        }
        let changes = [assign, "tf.AssignAddVariableOp", "tf.AssignSubVariableOp"];
        let change = w.pick(&changes[..if w.dialect == Dialect::Tf { 3 } else { 1 }]);
        let operand = w.like(x, &w.shape(x))?;
        w.commit(change, x, moved(&[handle, operand]).results([]))?;
    }
    Some(handle)
}

/// A list, and the shape of its items.
struct TensorList {
    list: Value,
    shape: Value,
}

/// A list with as many items as `x` has rows, after a few changes.
fn list(w: &mut Writer, x: Value) -> Option<TensorList> {
    let rows = Some(w.shape(x)[0]).filter(|&rows| rows <= 16)?;
    let item = w.ty(x).with_shape(&w.shape(x)[1..]);
    let ty = Type::opaque(&format!("tensor<!tf_type.variant<{item}>>"));
    let shape = w.i32s(item.shape());
    let write = |w: &mut Writer, name: &str, operands: &[Value]| {
        Some(w.commit(&format!("tf.{name}"), x, moved(operands).typed(ty.clone()))?[0])
    };
    let index = |w: &mut Writer| w.operand(&Type::tensor(&[], Element::Int(32)), &Domain::below(rows));
    let count = w.i32(rows);
    let order = w.i32s(&w.shuffled(0..rows));
    let mut list = match w.below(7) {
        0..=1 => write(w, "TensorListFromTensor", &[x, shape])?,
        2 => {
            let room = w.i32(rows + 4);
            let empty = write(w, "EmptyTensorList", &[shape, room])?;
            (0..rows).try_fold(empty, |list, _| {
                let new = w.operand(&item, &Domain::Any)?;
                write(w, "TensorListPushBack", &[list, new])
            })?
        }
        3 => {
            let limit = w.i32(w.pick(&[-1, rows as i64]));
            let empty = write(w, "EmptyTensorList", &[shape, limit])?;
            filled_by_loop(w, empty, &item, rows, |w, list, _, new| write(w, "TensorListPushBack", &[list, new]))?
        }
        4 => {
            let blank = write(w, "TensorListReserve", &[shape, count])?;
            filled_by_loop(w, blank, &item, rows, |w, list, at, new| write(w, "TensorListSetItem", &[list, at, new]))?
        }
        _ => {
            let blank = write(w, "TensorListReserve", &[shape, count])?;
            write(w, "TensorListScatterIntoExistingList", &[blank, x, order])?
        }
    };
    for _ in 0..w.below(3) {
        let at = index(w)?;
        let new = w.operand(&item, &Domain::Any)?;
        let longer = w.i32(rows + 1);
        list = match w.below(4) {
            0..=1 => write(w, "TensorListSetItem", &[list, at, new])?,
            2 => write(w, "TensorListResize", &[list, longer])?,
            _ => {
                let pushed = write(w, "TensorListPushBack", &[list, new])?;
                let draft = moved(&[pushed, shape]).results([ResultType::Exact(ty.clone()), ResultType::Moved]);
                w.commit("tf.TensorListPopBack", x, draft)?[0]
            }
        };
    }
    Some(TensorList { list, shape })
}

/// What a list becomes in a loop of so many rounds, each of which computes an item from the last and stores it.
fn filled_by_loop(
    w: &mut Writer,
    list: Value,
    item: &Type,
    rounds: usize,
    store: impl Fn(&mut Writer, Value, Value, Value) -> Option<Value>,
) -> Option<Value> {
    let first = w.operand(item, &Domain::Any)?;
    let carried = [w.i32(0), list, first];
    let test = w.closed(&carried, |w, values| {
        let end = w.i32(rounds);
        Some(vec![w.word("lt", &[values[0], end])?])
    })?;
    let body = w.closed(&carried, |w, values| {
        let [count, list, last] = *values else { return None };
        let one = w.i32(1);
        let new = w.body(last);
        Some(vec![w.word("add", &[count, one])?, store(w, list, count, new)?, new])
    })?;
    let draft = moved(&carried).region(test).region(body).results(carried.map(|it| ResultType::Exact(w.ty(it))));
    let draft = w.functional(draft, &["cond", "body"]).flag("is_stateless", true);
    Some(w.commit("tf.While", first, draft)?[1])
}
