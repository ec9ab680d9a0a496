//! Rows of values as the bytes that compiled code reads and writes.
//!
//! Lanes are little-endian, and each value fills a whole number of 16-byte slots. A row of results starts with one more
//! slot, which is zero unless the call trapped.

use crate::{Execution, Failure};
use lockstep_ir::{Column, Element, Literal, Results, Table, Trap, Type};

/// The size of a slot.
pub const SLOT: usize = 16;

/// A vector of truth values is a 128-bit mask, with all bits of a true lane set.
pub fn lane_size(ty: &Type) -> usize {
    match ty {
        Type::Vector(lanes, Element::BOOL) => (SLOT / lanes.next_power_of_two()).max(1),
        _ => ty.element().width().div_ceil(8).next_power_of_two() as usize,
    }
}

/// The size of a value.
pub fn size(ty: &Type) -> usize {
    (ty.count() * lane_size(ty)).next_multiple_of(SLOT)
}

/// The size of a row of results.
pub fn result_size(types: &[Type]) -> usize {
    SLOT + types.iter().map(size).sum::<usize>()
}

/// What a lane holds for an element.
pub fn lane_bits(ty: &Type) -> impl Fn(u128) -> u128 {
    let is_mask = ty.is_vector() && ty.element() == Element::BOOL;
    let ones = u128::MAX >> (128 - 8 * lane_size(ty));
    move |bits| if is_mask { bits * ones } else { bits }
}

/// A value that fits one slot, as a little-endian number.
pub fn slot_bits(ty: &Type, elements: impl Iterator<Item = u128>) -> u128 {
    let shifts = (0..8 * SLOT).step_by(8 * lane_size(ty));
    elements.map(lane_bits(ty)).zip(shifts).map(|(bits, shift)| bits << shift).sum()
}

/// The value that [`slot_bits`] gives these bits for.
pub fn literal(ty: &Type, bits: u128) -> Literal {
    Literal::new(ty, (0..ty.count()).map(|lane| bits >> (8 * lane * lane_size(ty)) & ty.element().mask()))
}

/// Appends all rows.
pub fn write_inputs(inputs: &Table, bytes: &mut Vec<u8>) {
    let stride: usize = inputs.columns.iter().map(|column| size(&column.ty)).sum();
    let mut start = bytes.len();
    bytes.resize(start + inputs.rows * stride, 0);
    for Column { ty, words } in &inputs.columns {
        let (count, lane_size, lane_bits) = (ty.count(), lane_size(ty), lane_bits(ty));
        for row in 0..inputs.rows {
            // A write of a whole slot is much faster than one of `lane_size`.
            let slots = bytes[start + row * stride..].as_chunks_mut::<SLOT>().0;
            for lane in 0..count {
                let (slot, shift) = (&mut slots[lane * lane_size / SLOT], 8 * (lane * lane_size % SLOT));
                *slot = (u128::from_le_bytes(*slot) | lane_bits(words.get(row * count + lane)) << shift).to_le_bytes();
            }
        }
        start += size(ty);
    }
}

/// Reverses the bytes of each lane, in rows of these types.
pub fn reverse_lanes(types: &[&Type], mut bytes: &mut [u8]) {
    for ty in types.iter().cycle() {
        let Some(value) = bytes.split_off_mut(..size(ty)) else { return };
        value.chunks_exact_mut(lane_size(ty)).for_each(<[u8]>::reverse);
    }
}

/// A little-endian number of up to 16 bytes.
#[inline]
pub fn read_number(bytes: &[u8]) -> u128 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u128::from(byte))
}

/// Reads whole rows of results. `trap` explains a status that is not zero.
pub fn read_results(types: &[Type], bytes: &[u8], trap: impl Fn(u64) -> Result<Trap, Failure>) -> Execution {
    let stride = result_size(types);
    let rows = bytes.chunks_exact(stride);
    let status = |row: &[u8]| Some(read_number(&row[..8]) as u64).filter(|&status| status != 0).map(&trap).transpose();
    let traps = rows.clone().map(status).collect::<Result<Vec<_>, _>>()?;
    let mut offset = SLOT;
    let column = |ty: &Type| {
        let start = offset;
        let lane_size = lane_size(ty);
        offset += size(ty);
        // A read of fixed size is much faster than one of `lane_size`, and the column drops the bits above its width.
        let lanes =
            (0..rows.len()).flat_map(|row| (0..ty.count()).map(move |lane| row * stride + start + lane * lane_size));
        Column::new(
            ty,
            lanes.map(|at| {
                bytes[at..].first_chunk().map_or_else(|| read_number(&bytes[at..]), |slot| u128::from_le_bytes(*slot))
            }),
        )
    };
    Ok(Results { values: Table { rows: traps.len(), columns: types.iter().map(column).collect() }, traps })
}
