//! Cholesky's factorisation and triangular systems.
//!
//! The usual methods for both give the exact result for operands that are off by about `n` roundings (Higham, "Accuracy
//! and Stability of Numerical Algorithms", theorems 8.5 and 10.3). Bounds start from such operands.

use crate::dialects::{Call, TensorOp, op};
use crate::tensor::{Fold, Goal, Result, Tensor, require};
use lockstep_ir::Element;

pub const OPS: &[TensorOp] = &[
    op("hlo.cholesky", "F -> F", |c| cholesky(c.x(0)?, c.flag("lower"))),
    op("hlo.triangular_solve", "F F -> F", triangular_solve),
];

/// The relative error that stands for the method's, on matrices of this size.
pub fn backward_error(x: &Tensor, size: usize) -> f64 {
    (size + 1) as f64 * crate::kernel::format(x.element()).unit_roundoff()
}

/// Leaves each matrix open that has an element which is not finite. Methods spread that in their own ways.
pub fn open_unless_finite(x: &Tensor) -> Result<Tensor> {
    x.left_open_where(&x.is_finite()?.reduce(Fold::And, &[x.rank() - 2, x.rank() - 1], true)?.not()?)
}

/// The axes of the rows and the columns of square matrices, and their size.
fn square(a: &Tensor) -> Result<[usize; 3]> {
    let rows = a.axis(-2)?;
    let columns = a.axis(-1)?;
    require!(a.shape()[rows] == a.shape()[columns], "square matrices in {}", a.ty());
    Ok([rows, columns, a.shape()[rows]])
}

fn cholesky(a: &Tensor, lower: bool) -> Result<Tensor> {
    let [rows, columns, size] = square(a)?;
    if size == 0 || a.mode.goal == Goal::Shapes {
        return Ok(a.clone());
    }
    // The specification leaves the other triangle to the implementation, and all of it unless the matrix is definite.
    let factor = lower_factor(&a.transpose_matrices(!lower)?)?;
    let is_outside = factor.iota(rows, Element::Int(64))?.lt(factor.iota(columns, Element::Int(64))?)?;
    open_unless_finite(&factor)?.left_open_where(&is_outside)?.transpose_matrices(!lower)
}

/// Cholesky's factor, from the lower triangle. It has zeros above the diagonal.
pub fn lower_factor(a: &Tensor) -> Result<Tensor> {
    let [rows, columns, size] = square(a)?;
    let mut factor = Vec::new();
    let mut rest = a.within(|| a.abs()?.mul(backward_error(a, size)))?;
    let row = a.narrow(columns, 0, 1)?.iota(rows, Element::Int(64))?;
    for at in 0..size {
        let column = rest.narrow(columns, at, 1)?;
        let column = row.ge(at as f64)?.select(&column.div(column.narrow(rows, at, 1)?.sqrt()?)?, 0.0)?;
        let column = column.settled();
        rest = rest.sub(column.mul(column.conjugate()?.transpose_matrices(true)?)?)?;
        factor.push(column);
    }
    Tensor::concatenate(&factor, columns)
}

/// Every form is turned into forward substitution with the matrix on the left.
fn triangular_solve(c: &Call) -> Result<Tensor> {
    let a = c.x(0)?;
    let form = c.keyword_or("transpose_a", "NO_TRANSPOSE");
    let on_right = !c.flag("left_side");
    let [rows, columns, size] = square(a)?;
    let transposed = (form != "NO_TRANSPOSE") != on_right;
    let a = if form == "ADJOINT" { a.conjugate()? } else { a.clone() }.transpose_matrices(transposed)?;
    let b = c.x(1)?.transpose_matrices(on_right)?;
    require!(b.rank() == a.rank() && b.shape()[..columns] == a.shape()[..columns], "matrices whose sizes go together");
    if b.count() == 0 || c.mode.goal == Goal::Shapes {
        return Ok(c.x(1)?.clone());
    }
    let flipped: &[usize] = if c.flag("lower") == transposed { &[rows, columns] } else { &[] };
    let flipped_rows = &flipped[..flipped.len() / 2];
    let [a, rest] =
        [a.reverse(flipped)?, b.reverse(flipped_rows)?].map(|x| x.within(|| x.abs()?.mul(backward_error(&x, size))));
    let a = a?;
    let mut rest = rest?;
    let mut solved = Vec::new();
    for at in 0..size {
        let column = a.narrow(columns, at, 1)?;
        let row = rest.narrow(rows, at, 1)?;
        let row = if c.flag("unit_diagonal") { row } else { row.div(column.narrow(rows, at, 1)?)? };
        let row = row.settled();
        rest = rest.sub(column.mul(&row)?)?;
        solved.push(row);
    }
    open_unless_finite(&Tensor::concatenate(&solved, rows)?)?.reverse(flipped_rows)?.transpose_matrices(on_right)
}
