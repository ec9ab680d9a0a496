//! Values in bulk. A program runs on many rows of input at once, and each of its values is a column.

use crate::{Element, Literal, Outcome, Type};
use serde::{Deserialize, Serialize};

/// The bits of many numbers, each zero-extended.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Words {
    /// Numbers of up to 64 bits.
    Narrow(Vec<u64>),
    /// Wider numbers.
    Wide(Vec<u128>),
}

impl Words {
    /// Stores numbers of one type, dropping any bits above its width.
    #[inline]
    pub fn collect(element: Element, bits: impl IntoIterator<Item = u128>) -> Words {
        let mask = element.mask();
        let bits = bits.into_iter().map(|bits| bits & mask);
        if element.width() <= 64 {
            Words::Narrow(bits.map(|bits| bits as u64).collect())
        } else {
            Words::Wide(bits.collect())
        }
    }

    /// How many numbers there are.
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Words::Narrow(words) => words.len(),
            Words::Wide(words) => words.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One number.
    #[inline]
    pub fn get(&self, index: usize) -> u128 {
        match self {
            Words::Narrow(words) => words[index].into(),
            Words::Wide(words) => words[index],
        }
    }

    /// Replaces one number.
    #[inline]
    pub fn set(&mut self, index: usize, bits: u128) {
        match self {
            Words::Narrow(words) => words[index] = bits as u64,
            Words::Wide(words) => words[index] = bits,
        }
    }

    /// The numbers at these positions.
    pub fn pick(&self, positions: &[usize]) -> Words {
        match self {
            Words::Narrow(words) => Words::Narrow(positions.iter().map(|&at| words[at]).collect()),
            Words::Wide(words) => Words::Wide(positions.iter().map(|&at| words[at]).collect()),
        }
    }

    /// Adds more numbers of the same type.
    pub fn append(&mut self, more: &Words) {
        match (self, more) {
            (Words::Narrow(all), Words::Narrow(more)) => all.extend(more),
            (Words::Wide(all), Words::Wide(more)) => all.extend(more),
            _ => unreachable!("numbers of one type are stored in one way"),
        }
    }

    /// Every number, in order.
    pub fn iter(&self) -> impl Iterator<Item = u128> {
        (0..self.len()).map(|index| self.get(index))
    }
}

/// One value on each row.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Column {
    /// The type of each value.
    pub ty: Type,
    /// The elements of the first row, then those of the second, and so on.
    pub words: Words,
}

impl Column {
    /// A column from its elements, row after row.
    pub fn new(ty: &Type, bits: impl IntoIterator<Item = u128>) -> Column {
        Column { ty: ty.clone(), words: Words::collect(ty.element(), bits) }
    }

    /// The elements of one row.
    pub fn elements(&self, row: usize) -> impl Iterator<Item = u128> {
        let count = self.ty.count();
        (row * count..(row + 1) * count).map(|index| self.words.get(index))
    }

    /// The value on one row.
    pub fn get(&self, row: usize) -> Literal {
        Literal::new(&self.ty, self.elements(row))
    }
}

/// The arguments, or the results, of many calls of one function: a row for each call.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Table {
    /// How many calls there are.
    pub rows: usize,
    /// A column for each argument or result.
    pub columns: Vec<Column>,
}

impl Table {
    /// A table from rows whose values have the given types. A type with open sizes takes those of the first row.
    pub fn from_rows<'a>(types: impl IntoIterator<Item = &'a Type>, rows: &[impl AsRef<[Literal]>]) -> Table {
        let column = |(at, ty): (usize, &Type)| {
            let own = rows.first().filter(|_| matches!(ty, Type::Dynamic(_))).map(|row| &row.as_ref()[at].ty);
            Column::new(own.unwrap_or(ty), rows.iter().flat_map(|row| row.as_ref()[at].elements()))
        };
        Table { rows: rows.len(), columns: types.into_iter().enumerate().map(column).collect() }
    }

    /// A table of at least one row, in the types of the first.
    pub fn of(rows: &[impl AsRef<[Literal]>]) -> Table {
        Table::from_rows(rows[0].as_ref().iter().map(|value| &value.ty), rows)
    }

    /// The values of one call.
    pub fn row(&self, row: usize) -> Vec<Literal> {
        self.columns.iter().map(|column| column.get(row)).collect()
    }

    /// A table of the chosen rows.
    pub fn select(&self, rows: &[usize]) -> Table {
        let select = |column: &Column| Column::new(&column.ty, rows.iter().flat_map(|&row| column.elements(row)));
        Table { rows: rows.len(), columns: self.columns.iter().map(select).collect() }
    }
}

/// Why a call ended without returning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Trap {
    /// An integer was divided by zero.
    DivideByZero,
    /// A quotient or a converted float did not fit.
    Overflow,
    /// NaN was converted to an integer.
    InvalidConversion,
    /// Memory was indexed past its end.
    OutOfBounds,
    /// A signed shift count was negative.
    NegativeShift,
}

impl Trap {
    /// Every trap.
    pub const ALL: [Trap; 5] =
        [Trap::DivideByZero, Trap::Overflow, Trap::InvalidConversion, Trap::OutOfBounds, Trap::NegativeShift];

    /// The trap's name in a case file.
    pub fn name(self) -> &'static str {
        match self {
            Trap::DivideByZero => "divide-by-zero",
            Trap::Overflow => "overflow",
            Trap::InvalidConversion => "invalid-conversion",
            Trap::OutOfBounds => "out-of-bounds",
            Trap::NegativeShift => "negative-shift",
        }
    }
}

/// What a function did on each row of its input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Results {
    /// The values returned. They mean nothing on a row that trapped.
    pub values: Table,
    /// The trap on each row, if there was one.
    pub traps: Vec<Option<Trap>>,
}

impl Results {
    /// What happened on one row.
    pub fn outcome(&self, row: usize) -> Outcome {
        self.traps[row].map_or_else(|| Outcome::Values(self.values.row(row)), Outcome::Trap)
    }
}
