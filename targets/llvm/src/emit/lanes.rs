//! The ops that move lanes or combine them, as LLVM IR.

use super::Writer;
use super::arithmetic::MINIMUM_SINCE;
use super::syntax::Operand;
use crate::instructions::REDUCTIONS;
use itertools::Itertools;
use lockstep_ir::{Element, Literal, Op, Type};

impl Writer<'_> {
    pub(super) fn lanes(&mut self, op: &Op, operands: &[Operand], ty: &Type) -> Option<Operand> {
        let position = || op.attributes.integers("static_position")?.iter().exactly_one().ok();
        Some(match (&*op.name, operands) {
            ("vector.broadcast", [x]) if x.ty.is_scalar() => self.broadcast(x, ty),
            ("vector.extract", [x]) => self.value(ty, format_args!("extractelement {x}, i32 {}", position()?)),
            ("vector.insert", [lane, x]) => {
                self.value(ty, format_args!("insertelement {x}, {lane}, i32 {}", position()?))
            }
            ("vector.shuffle", [x, y]) => {
                self.shuffle(x, y, op.attributes.integers("mask")?.iter().map(|&it| it as usize))
            }
            ("vector.bitcast", [x]) => self.reinterpret(x, ty),
            ("vector.reduction", [x, start @ ..]) => self.reduce(op, x, start.first())?,
            ("lockstep.any_true" | "lockstep.all_true", [x]) => {
                let is_set = self.compare("ne", x, &Operand::splat(&x.ty, 0));
                let name = if op.name == "lockstep.any_true" { "vector.reduce.or" } else { "vector.reduce.and" };
                self.intrinsic("", name, &[&is_set.ty], std::slice::from_ref(&is_set), &[Type::BOOL]).remove(0)
            }
            ("lockstep.bitmask", [x]) => {
                let signs = self.compare("slt", x, &Operand::splat(&x.ty, 0));
                let bits = self.reinterpret(&signs, &Type::int(x.ty.count() as u32));
                self.resize(&bits, ty, false)
            }
            _ => self.resized(op.name.strip_prefix("lockstep.")?, operands, ty)?,
        })
    }

    /// The ops of WebAssembly that give half as many lanes, or twice as many.
    fn resized(&mut self, name: &str, operands: &[Operand], ty: &Type) -> Option<Operand> {
        let count = ty.count();
        let is_signed = name.ends_with("_s");
        let mut widen = |x: &Operand, first: usize, step: usize| {
            let part = self.pick(x, (0..count).map(|lane| first + step * lane));
            self.resize(&part, ty, is_signed)
        };
        let half = if name.contains("high") { count } else { 0 };
        Some(match (name.trim_end_matches("_s").trim_end_matches("_u"), operands) {
            ("widen_low" | "widen_high", [x]) => widen(x, half, 1),
            ("extmul_low" | "extmul_high", [x, y]) => {
                let [x, y] = &[x, y].map(|it| widen(it, half, 1));
                self.binary("mul", x, y)
            }
            ("extadd_pairwise", [x]) => {
                let [even, odd] = &[0, 1].map(|first| widen(x, first, 2));
                self.binary("add", even, odd)
            }
            ("dot", [x, y]) => {
                let [x, y] = &[x, y].map(|it| self.with_width(it, 2 * it.width(), true));
                let products = &self.binary("mul", x, y);
                let [even, odd] = &[0, 1].map(|first| self.pick(products, (0..count).map(|lane| first + 2 * lane)));
                self.binary("add", even, odd)
            }
            ("narrow", [x, y]) => {
                let both = self.shuffle(x, y, 0..count);
                self.saturated(&both, ty, is_signed)
            }
            ("promote_low" | "sitofp_low" | "uitofp_low", [x]) => {
                let low = self.pick(x, 0..count);
                self.cast(&name.trim_end_matches("_low").replace("promote", "fpext"), &low, ty)
            }
            ("demote_zero", [x]) => {
                let low = self.cast("fptrunc", x, &x.ty.with_element(ty.element()));
                self.shuffle(&low, &Operand::splat(&low.ty, 0), 0..count)
            }
            _ => return None,
        })
    }

    pub(super) fn broadcast(&mut self, lane: &Operand, ty: &Type) -> Operand {
        let first = self.value(ty, format_args!("insertelement {}, {lane}, i32 0", Operand::poison(ty)));
        self.pick(&first, std::iter::repeat_n(0, ty.count()))
    }

    fn shuffle(&mut self, x: &Operand, y: &Operand, mask: impl ExactSizeIterator<Item = usize>) -> Operand {
        let ty = &Type::Vector(mask.len(), x.ty.element());
        let mask = Operand::constant(&Literal::new(&ty.with_element(Element::Int(32)), mask.map(|it| it as u128)));
        self.value(ty, format_args!("shufflevector {x}, {y}, {mask}"))
    }

    fn pick(&mut self, x: &Operand, lanes: impl ExactSizeIterator<Item = usize>) -> Operand {
        self.shuffle(x, &Operand::poison(&x.ty), lanes)
    }

    /// Our lane 0 has the lowest bits. LLVM's has the highest on a big-endian machine.
    fn reinterpret(&mut self, x: &Operand, ty: &Type) -> Operand {
        let is_reversed = self.dialect.arch.is_big_endian && x.ty.count() != ty.count();
        let order = |it: &mut Self, x: Operand| match x.ty.count() {
            lanes @ 2.. if is_reversed => it.pick(&x, (0..lanes).rev()),
            _ => x,
        };
        let x = order(self, x.clone());
        let cast = self.cast("bitcast", &x, ty);
        order(self, cast)
    }

    /// Sums and products of floats take their start, and the lanes in order.
    fn reduce(&mut self, op: &Op, x: &Operand, start: Option<&Operand>) -> Option<Operand> {
        let (kind, lane) = (op.attributes.get("kind")?.keyword()?, x.ty.scalar());
        let format = lane.element().float();
        let (_, name) =
            REDUCTIONS.iter().find(|(ours, name)| *ours == kind && name.starts_with('f') == format.is_some())?;
        if format.is_some() && start.is_none() && x.ty.count() == 1 {
            // The reference copies a lone lane, and the intrinsic may flush it or make it a quiet NaN.
            return Some(self.value(&lane, format_args!("extractelement {x}, i32 0")));
        }
        let start = match (*name, start) {
            ("fadd" | "fmul", Some(start)) => Some(start.clone()),
            ("fadd" | "fmul", None) => {
                Some(Operand::splat(&lane, format?.encode(if kind == "add" { -0.0 } else { 1.0 })))
            }
            (_, None) if self.dialect.release >= MINIMUM_SINCE || !name.ends_with("imum") => None,
            _ => return None,
        };
        let operands = start.into_iter().chain([x.clone()]).collect_vec();
        Some(self.intrinsic("", &format!("vector.reduce.{name}"), &[&x.ty], &operands, &[lane]).remove(0))
    }
}
