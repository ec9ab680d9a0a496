//! Resource variables and tensor lists.

use crate::dialects::{Call, TensorOp, structure};
use crate::machine::{List, Slot};
use crate::tensor::{Result, Stop, Tensor, each, require, sizes};
use lockstep_ir::{Trap, Type};
use std::rc::Rc;

/// How many items a list may have.
const MAX_ITEMS: usize = 1 << 20;

const OUT_OF_BOUNDS: Stop = Stop::Trap(Trap::OutOfBounds);

pub const OPS: &[TensorOp] = &[
    structure("tf.VarHandleOp tfl.var_handle", "-> _", |c| {
        let name = format!("{}/{}", c.keyword_or("container", ""), c.keyword_or("shared_name", ""));
        let name = if name.ends_with('/') { format!("{}/{}", c.function.name, c.op.results[0].0) } else { name };
        Ok(vec![Slot::Variable(format!("{}:{name}", c.place()?.process).into())])
    })
    .stateful(),
    structure("tfl.call_once", "->", |c| {
        let name = c.keyword_or("session_init_function", "");
        c.with_machine(|machine, _| match machine.variables.insert(format!("@{name}").into(), Slot::Token) {
            None => machine.enter_function(name, Vec::new()),
            Some(_) => Ok(Vec::new()),
        })
    })
    .stateful(),
    structure("tf.ReadVariableOp tfl.read_variable", "_ -> _", |c| Ok(vec![read(c)?.into()])),
    structure("tf.AssignVariableOp tfl.assign_variable", "_ _ ->", |c| assign(c, c.x(1)?.clone())),
    structure("tf.AssignAddVariableOp", "_ N ->", |c| assign(c, read(c)?.add(c.x(1)?)?)),
    structure("tf.AssignSubVariableOp", "_ N ->", |c| assign(c, read(c)?.sub(c.x(1)?)?)),
    structure("tf.ResourceGather", "_ i -> _", |c| {
        let batch = c.int_or("batch_dims", 0)?;
        Ok(vec![super::gather(&read(c)?, c.x(1)?, batch, batch)?.into()])
    }),
    structure("tf.VarIsInitializedOp", "_ -> B", |c| integers(c, &[], &[read(c).is_ok().into()])),
    structure("tf.VariableShape", "_ -> i", |c| {
        read(c).and_then(|x| integers(c, &[x.rank()], &Vec::from_iter(x.shape().iter().map(|&size| size as i64))))
    }),
    structure("tf.EmptyTensorList", "i i -> _", |c| new_list(c.x(0)?, Vec::new(), c.x(1)?.index()?.try_into().ok())),
    structure("tf.TensorListReserve", "i i -> _", |c| new_list(c.x(0)?, vec![None; length(c.x(1)?.index()?)?], None)),
    structure("tf.TensorListFromTensor", "_ i -> _", |c| {
        let own = c.x(0)?.shape().iter().skip(1);
        if c.x(1)?.rank() > 0 {
            let declared = c.x(1)?.indices()?;
            let fits = own.len() == declared.len() && own.zip(&declared).all(|(&a, &b)| b < 0 || a as i64 == b);
            require!(fits, "rows of the shape {declared:?}");
        }
        new_list(c.x(1)?, rows(c.x(0)?)?, None)
    }),
    structure("tf.TensorListLength", "_ -> i", |c| integers(c, &[], &[list(c)?.items.len() as i64])),
    structure("tf.TensorListElementShape", "_ -> i", |c| match &list(c)?.item_shape {
        Some(shape) => integers(c, &[shape.len()], shape),
        None => integers(c, &[], &[-1]),
    }),
    structure("tf.TensorListPushBack", "_ _ -> _", |c| {
        if list(c).map(|list| list.capacity.is_some_and(|capacity| list.items.len() >= capacity))? {
            return Err(OUT_OF_BOUNDS);
        }
        changed(c, |items| c.slots().map(|mut operands| items.push(operands.pop())))
    }),
    structure("tf.TensorListPopBack", "_ i -> _ _", |c| {
        let last = item(c, list(c)?.items.len() as i64 - 1, 1)?;
        Ok([changed(c, |items| items.pop().map(drop).ok_or(OUT_OF_BOUNDS))?, vec![last]].concat())
    }),
    structure("tf.TensorListGetItem", "_ i i -> _", |c| Ok(vec![item(c, c.x(1)?.index()?, 0)?])),
    structure("tf.TensorListSetItem", "_ i _ -> _", |c| {
        changed(c, |items| set(items, c.x(1)?.index()?, c.slots()?.pop(), c.flag("resize_if_index_out_of_bounds")))
    }),
    structure("tf.TensorListScatterIntoExistingList", "_ _ i -> _", |c| {
        changed(c, |items| {
            c.indices(2)?.into_iter().zip(rows(c.x(1)?)?).try_for_each(|(index, row)| set(items, index, row, true))
        })
    }),
    structure("tf.TensorListResize", "_ i -> _", |c| {
        changed(c, |items| length(c.x(1)?.index()?).map(|length| items.resize(length, None)))
    }),
    structure("tf.TensorListStack", "_ i -> _", |c| stack(c, (0..list(c)?.items.len() as i64).collect())),
    structure("tf.TensorListGather", "_ i i -> _", |c| stack(c, c.indices(1)?)),
];

fn integers(c: &Call, shape: &[usize], values: &[i64]) -> Result<Vec<Slot>> {
    Ok(vec![c.mode.integers(shape, c.element()?, |at| values[at])?.into()])
}

fn variable(c: &Call) -> Result<Rc<str>> {
    if let Slot::Variable(name) = c.slots()?.swap_remove(0) {
        Ok(name)
    } else {
        Err(Stop::Invalid("a resource variable".into()))
    }
}

fn read(c: &Call) -> Result<Tensor> {
    let name = variable(c)?;
    let unset = || Stop::Unsupported("the variable has not been given a value".into());
    c.with_machine(|machine, _| machine.variables.get(&name).ok_or_else(unset)?.tensor(&c.mode))
}

fn assign(c: &Call, value: Tensor) -> Result<Vec<Slot>> {
    let name = variable(c)?;
    // Compilers take the shape of a variable from its handle, if that states one.
    let stated = c.function[c.op.operands[0]].container().and_then(|(_, held)| held.parse::<Type>().ok());
    if let Some(stated) = stated.filter(|it| !matches!(it, Type::Dynamic(_)) && it.shape() != value.shape()) {
        return Err(Stop::Unsupported(format!("a variable of {stated} is given a {}", value.ty())));
    }
    c.with_machine(|machine, _| Ok(machine.variables.insert(name, value.into()))).map(|_| Vec::new())
}

fn length(count: i64) -> Result<usize> {
    let count = sizes(&[count])?[0];
    if count <= MAX_ITEMS {
        Ok(count)
    } else {
        Err(Stop::Unsupported(format!("a list is over the limit of {MAX_ITEMS} items")))
    }
}

fn rows(x: &Tensor) -> Result<Vec<Option<Slot>>> {
    each(0..length(x.shape()[x.axis(0)?] as i64)?, |row| Ok(Some(x.at(0, row)?.into())))
}

/// A scalar in place of a shape leaves the rank open.
fn new_list(shape: &Tensor, items: Vec<Option<Slot>>, capacity: Option<usize>) -> Result<Vec<Slot>> {
    shape.mode.spend(items.len())?;
    Ok(vec![Slot::List(
        List { items, capacity, item_shape: (shape.rank() > 0).then(|| shape.indices()).transpose()? }.into(),
    )])
}

fn list(c: &Call) -> Result<Rc<List>> {
    if let Slot::List(list) = c.slots()?.swap_remove(0) { Ok(list) } else { Err(Stop::Invalid("a tensor list".into())) }
}

fn changed(c: &Call, change: impl FnOnce(&mut Vec<Option<Slot>>) -> Result<()>) -> Result<Vec<Slot>> {
    let mut list = Rc::unwrap_or_clone(list(c)?);
    change(&mut list.items)?;
    c.mode.spend(list.items.len())?;
    // Lists of lists could nest without bound.
    if list.items.iter().flatten().any(|item| !matches!(item, Slot::Data(_))) {
        return Err(Stop::Unsupported("an item is not a tensor of numbers".into()));
    }
    Ok(vec![Slot::List(list.into())])
}

fn set(items: &mut Vec<Option<Slot>>, index: i64, item: Option<Slot>, grows: bool) -> Result<()> {
    if grows && index >= items.len() as i64 {
        items.resize(length(index + 1)?, None);
    }
    items.get_mut(index as usize).map(|place| *place = item).ok_or(OUT_OF_BOUNDS)
}

/// Zeros of the items' shape, which the list, the op's last operand or another item may settle.
fn blank(c: &Call, result: usize) -> Result<Tensor> {
    let list = list(c)?;
    let given = c.x(c.op.operands.len() - 1)?;
    let declared = [list.item_shape.clone(), (given.rank() > 0).then(|| given.indices()).transpose()?]
        .into_iter()
        .flatten()
        .find_map(|shape| sizes(&shape).ok());
    let shape = declared.or_else(|| list.items.iter().flatten().next().map(|item| item.data().ty.shape().to_vec()));
    require!(shape.is_some() && c.declared(result).is_tensor(), "a known shape for an item that was never set");
    c.mode.reals(&shape.unwrap_or_default(), c.declared(result).element(), |_| 0.0)
}

fn item(c: &Call, index: i64, result: usize) -> Result<Slot> {
    list(c)?
        .items
        .get(index as usize)
        .ok_or(OUT_OF_BOUNDS)?
        .clone()
        .map_or_else(|| blank(c, result).map(Slot::from), Ok)
}

fn stack(c: &Call, indices: Vec<i64>) -> Result<Vec<Slot>> {
    let items = each(indices, |index| item(c, index, 0)?.tensor(&c.mode))?;
    Ok(vec![if items.is_empty() { blank(c, 0)?.expand(0)?.narrow(0, 0, 0)? } else { Tensor::stack(&items, 0)? }.into()])
}
