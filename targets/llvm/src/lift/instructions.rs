//! Instructions on numbers.

use super::body::{Held, Lifter};
use super::memory::Pointer;
use super::types::Kind;
use crate::instructions::{BINARY, CASTS, UNARY, ours};
use itertools::Itertools;
use lockstep_interp::elementwise::Flags;
use lockstep_ir::{Attribute, Element, Literal, Op, Result, Type, Value};

const FLAGS: [&str; 14] = [
    "nsw", "nuw", "exact", "disjoint", "nneg", "samesign", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc",
    "fast",
];

impl<'a> Lifter<'a> {
    pub fn flags(&mut self) -> Vec<&'a str> {
        self.at.words(&FLAGS)
    }

    /// Adds an op with flags.
    pub fn flagged(&mut self, name: &'static str, flags: &[&str], operands: &[Value], results: &[Type]) -> Vec<Value> {
        self.b.add(Op { attributes: Flags::attributes(flags), ..Op::new(name, operands, &[]) }, results).to_vec()
    }

    /// Reads a comma, and then a type and a number.
    pub fn next_typed(&mut self) -> Result<Value> {
        self.at.expect(",").and_then(|()| self.typed())
    }

    /// Reads what comes after an instruction's name.
    pub fn instruction(&mut self, word: &str) -> Result<Held> {
        if let Some(held) = self.access(word)? {
            return Ok(held);
        }
        let flags = &self.flags();
        Ok(Held::Number(match word {
            "tail" | "notail" | "musttail" => return self.at.expect("call").and_then(|()| self.instruction("call")),
            "call" => return self.call(flags).map(Held::of),
            "select" => return self.select(flags),
            "extractvalue" | "insertvalue" => return self.field(word),
            "icmp" | "fcmp" => self.comparison(flags)?,
            "extractelement" | "insertelement" => self.lane(word)?,
            "shufflevector" => self.shuffle()?,
            _ => self.arithmetic(word, flags)?,
        }))
    }

    fn arithmetic(&mut self, word: &str, flags: &[&str]) -> Result<Value> {
        let Some(name) = [&BINARY[..], &UNARY, &CASTS].into_iter().find_map(|table| ours(table, word)) else {
            return self.at.refuse(format!("the reference has no op for `{word}`"));
        };
        let mut operands = vec![self.typed()?];
        let mut ty = self.b.ty(operands[0]);
        if ours(&BINARY, word).is_some() {
            operands.push(self.at.expect(",").and_then(|()| self.operand(&ty))?);
        } else if ours(&CASTS, word).is_some() {
            ty = self.at.expect("to").and_then(|()| self.at.number_type())?;
        }
        // With this flag, LLVM may drop the rounding, and the judge has that liberty only for floats of 16 bits.
        if word == "fptrunc"
            && ty.element().width() >= 32
            && flags.iter().any(|flag| ["contract", "fast"].contains(flag))
        {
            return self.at.refuse("the judge has no bound for an `fptrunc contract` to `float`");
        }
        if word == "bitcast" {
            self.memory.is_punned |= self.b.ty(operands[0]).count() != ty.count();
            return Ok(self.reinterpret(operands[0], &ty));
        }
        Ok(self.flagged(name, flags, &operands, &[ty])[0])
    }

    /// The same bits as another type, with the first lane lowest.
    pub fn reinterpret(&mut self, x: Value, to: &Type) -> Value {
        let from = self.b.ty(x);
        let lanes = |ty: &Type| Type::Vector(ty.count(), ty.element());
        match (&from, to) {
            _ if from == *to => x,
            (Type::Scalar(_), Type::Scalar(_)) => self.b.typed("arith.bitcast", &[x], to.clone()),
            (Type::Vector(count, Element::BOOL), &Type::Scalar(whole @ Element::Int(_))) => {
                let wide = self.b.resize(x, whole, false);
                let places = self.b.constant(Literal::new(&self.b.ty(wide), 0..*count as u128));
                let placed = self.b.op("arith.shli", &[wide, places]);
                self.reduction("or", &[placed], &[])
            }
            (Type::Scalar(_), _) => {
                let vector = self.b.typed("vector.broadcast", &[x], lanes(&from));
                self.reinterpret(vector, to)
            }
            (_, Type::Scalar(_)) => {
                let vector = self.reinterpret(x, &lanes(to));
                self.op_with("vector.extract", &[vector], ("static_position", Attribute::Integers(vec![0])), to.clone())
            }
            _ => self.b.typed(
                if from.count() == to.count() { "arith.bitcast" } else { "vector.bitcast" },
                &[x],
                to.clone(),
            ),
        }
    }

    pub fn reduction(&mut self, kind: &str, operands: &[Value], flags: &[&str]) -> Value {
        let lane = self.flagged("vector.reduction", flags, operands, &[self.b.ty(operands[0]).scalar()])[0];
        let kind = Attribute::Dialect(format!("#vector.kind<{kind}>"));
        self.b.ops.last_mut().into_iter().for_each(|op| op.attributes.push("kind", kind.clone()));
        lane
    }

    fn comparison(&mut self, flags: &[&str]) -> Result<Value> {
        let (predicate, kind) = (self.at.word(), self.at.kind()?);
        let [x, y] = match (self.held(&kind)?, self.at.expect(",").and_then(|()| self.held(&kind))?) {
            (Held::Number(x), Held::Number(y)) => [x, y],
            (Held::Pointer(x), Held::Pointer(y)) => self.same_object(x, y).map(|()| [x.offset, y.offset])?,
            _ => return self.at.refuse("it compares structures"),
        };
        let truth = self.b.compare(predicate, x, y);
        self.b.ops.last_mut().into_iter().for_each(|op| op.attributes.extend(Flags::attributes(flags)));
        Ok(truth)
    }

    fn select(&mut self, flags: &[&str]) -> Result<Held> {
        let condition = self.typed()?;
        let mut side = || self.at.expect(",").and_then(|()| self.at.kind()).and_then(|kind| self.held(&kind));
        let (yes, no) = (side()?, side()?);
        let mut chosen =
            yes.values().into_iter().zip(no.values()).map(|(x, y)| self.b.select(condition, x, y)).collect_vec();
        if let (Held::Pointer(x), Held::Pointer(y)) = (yes, no) {
            return self.same_object(x, y).map(|()| Held::Pointer(Pointer { offset: chosen[0], ..x }));
        }
        // The flags are about the result, which a change of sign and back leaves as it is.
        for _ in (0..2).filter(|_| !flags.is_empty()) {
            chosen = chosen.iter().map(|&it| self.flagged("arith.negf", flags, &[it], &[self.b.ty(it)])[0]).collect();
        }
        Ok(Held::of(chosen))
    }

    fn field(&mut self, word: &str) -> Result<Held> {
        let kind = self.at.kind()?;
        let mut fields = self.held(&kind)?.values();
        let inserted = (word == "insertvalue").then(|| self.next_typed()).transpose()?;
        let position: usize = self.at.expect(",").and_then(|()| self.at.number())?;
        let Some(field) = fields.get_mut(position).filter(|_| matches!(kind, Kind::Fields(_))) else {
            return self.at.refuse(format!("there is no field {position}"));
        };
        let old = std::mem::replace(field, inserted.unwrap_or(*field));
        Ok(if inserted.is_some() { Held::Fields(fields) } else { Held::Number(old) })
    }

    /// A position beyond the last lane gives poison.
    fn lane(&mut self, word: &str) -> Result<Value> {
        let vector = self.typed()?;
        let inserted = (word == "insertelement").then(|| self.next_typed()).transpose()?;
        let index = self.next_typed()?;
        let operands = inserted.into_iter().chain([vector]).collect_vec();
        let (name, ty) = match inserted {
            Some(_) => ("vector.insert", self.b.ty(vector)),
            None => ("vector.extract", self.b.ty(vector).scalar()),
        };
        let at = |it: &mut Self, lane: u128| {
            it.op_with(name, &operands, ("static_position", Attribute::Integers(vec![lane as i64])), ty.clone())
        };
        let lanes = 0..(self.b.ty(vector).count() as u128).min(self.b.ty(index).element().mask().saturating_add(1));
        let constant = self.b.ops.last().filter(|op| op.results[..] == [index]).and_then(Op::as_constant);
        if let Some(lane) = constant.map(|it| it.element(0)).filter(|lane| lanes.contains(lane)) {
            return Ok(at(self, lane));
        }
        let poison = self.poison(&ty);
        Ok(lanes.fold(poison, |otherwise, lane| {
            let (is_it, own) = (self.b.compare_to("eq", index, lane), at(self, lane));
            self.b.select(is_it, own, otherwise)
        }))
    }

    fn shuffle(&mut self) -> Result<Value> {
        let operands = [self.typed()?, self.next_typed()?];
        let ty = self.at.expect(",").and_then(|()| self.at.number_type())?;
        let lanes = self.at.constant(&ty)?;
        let mask = Attribute::Integers(lanes.iter().map(|lane| lane.unwrap_or(0) as i64).collect());
        let shuffled = self.op_with(
            "vector.shuffle",
            &operands,
            ("mask", mask),
            ty.with_element(self.b.ty(operands[0]).element()),
        );
        Ok(self.with_poison(shuffled, &lanes))
    }
}
