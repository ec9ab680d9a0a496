//! How a term was made, for those who write it back as a program.

use rustc_hash::FxHashMap;

use super::{ARENA, Op, Term};

/// A familiar operation that a term spells out in primitives. The names are those of ops in Lockstep's programs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Idiom {
    OfIntegers(&'static str),
    OfFloats(&'static str),
    FloatToInt(&'static str),
    /// Either result of an op that gives a number and a carry.
    WithCarry(&'static str),
    /// A shift count that was brought to the width of what it shifts.
    Count,
}

impl Term {
    /// Remembers that this term is an idiom of `operands`, unless it has folded to something simpler.
    pub fn known_as(self, idiom: Idiom, operands: &[Term]) -> Term {
        if self.constant().is_none() && operands.iter().all(|operand| operand.id < self.id) {
            ARENA.with_borrow_mut(|arena| arena.idioms.insert(self, (idiom, operands.into())));
        }
        self
    }

    pub fn idiom(self) -> Option<(Idiom, Vec<Term>)> {
        ARENA.with_borrow(|arena| arena.idioms.get(&self).cloned())
    }

    /// The primitive and its operands.
    pub fn parts(self) -> (Op, Vec<Term>) {
        (self.node().op, self.node().args.into_iter().flatten().collect())
    }

    /// The name of an unknown.
    pub fn name(self) -> Option<String> {
        let Op::Input(index) = self.node().op else { return None };
        Some(ARENA.with_borrow(|arena| arena.input_names[index as usize].clone()))
    }

    /// The truth value of which this term is the zero extension.
    pub fn as_truth(self) -> Option<Term> {
        match self.node() {
            _ if self.width == 1 => Some(self),
            super::Node { op: Op::Concat, args: [Some(high), Some(low), _], .. } if high.is_false() => low.as_truth(),
            super::Node { op: Op::Extract { low: 0 }, args: [Some(whole), ..], .. } => whole.as_truth(),
            _ => None,
        }
    }

    /// This term with some of its parts replaced. The map gains what became of the others.
    pub fn replace(self, replacements: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(&replacement) = replacements.get(&self) {
            return replacement;
        }
        let (op, args) = self.parts();
        let args: Vec<_> = args.into_iter().map(|arg| arg.replace(replacements)).collect();
        let term = if args.is_empty() { self } else { Term::apply(op, self.width, &args) };
        replacements.insert(self, term);
        term
    }
}
