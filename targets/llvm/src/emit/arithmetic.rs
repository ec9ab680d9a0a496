//! Elementwise ops as LLVM IR.

use super::Writer;
use super::syntax::{Named, Operand};
use crate::instructions::{BINARY, CASTS, FLAGGED, INTRINSICS, UNARY, theirs};
use itertools::Itertools;
use lockstep_interp::elementwise::Flags;
use lockstep_ir::{Element, Op, Type};
use std::cmp::Ordering;

/// The first release in which every back end has `llvm.minimum` and `llvm.maximum`.
pub const MINIMUM_SINCE: u32 = 19;

/// Whether an op is one instruction in every release.
pub fn is_direct(name: &str) -> bool {
    theirs(&BINARY, name).or(theirs(&CASTS, name)).is_some() || name.starts_with("arith.cmp") || name == "arith.select"
}

fn may_fuse(op: &Op) -> bool {
    Flags::words(&op.attributes).any(|word| ["contract", "reassoc", "fast"].contains(&word))
}

/// The first release that reads a flag on an instruction. An older one gets the program without it, which is also right.
fn since(instruction: &str, flag: &str) -> u32 {
    match (instruction, flag) {
        ("zext", _) | (_, "disjoint") => 18,
        ("trunc" | "uitofp", _) => 19,
        ("fptrunc" | "fpext", _) | (_, "samesign") => 20,
        ("sext" | "sitofp" | "fptosi" | "fptoui" | "bitcast" | "freeze", _) => u32::MAX,
        _ => 0,
    }
}

impl Writer<'_> {
    /// An op's flags, each with a space after it.
    pub(super) fn flags(&self, op: &Op, instruction: &str) -> String {
        let is_float = |value| self.function[value].element().is_float();
        let is_its_own = |word: &&str| match Flags::promises_of(&op.name) {
            [] => is_float(op.operands[0]) && (instruction == "fcmp" || is_float(op.results[0])),
            promises => promises.contains(word),
        };
        let words = Flags::words(&op.attributes).filter(is_its_own);
        words.filter(|word| self.dialect.release >= since(instruction, word)).flat_map(|word| [word, " "]).collect()
    }

    pub(super) fn arithmetic(&mut self, op: &Op, operands: &[Operand], ty: &Type) -> Option<Vec<Operand>> {
        if let Some(name) = theirs(&INTRINSICS, &op.name) {
            (self.dialect.release >= MINIMUM_SINCE || !name.ends_with("imum")).then_some(())?;
            let on = [ty, &operands[0].ty];
            let results = self.function.types_of(&op.results).cloned().collect_vec();
            let on = if name.starts_with("fpto") { &on[..] } else { &on[..1] };
            return Some(self.intrinsic(&self.flags(op, "call"), name, on, operands, &results));
        }
        if let Some((name, flag)) = theirs(&FLAGGED, &op.name) {
            let is_set = Operand::splat(&Type::BOOL, Flags::words(&op.attributes).contains(&flag).into());
            return Some(self.intrinsic("", name, &[ty], &[operands[0].clone(), is_set], std::slice::from_ref(ty)));
        }
        Some(vec![self.instruction(op, operands, ty).or_else(|| self.formula(op, operands, ty))?])
    }

    fn instruction(&mut self, op: &Op, operands: &[Operand], ty: &Type) -> Option<Operand> {
        let name = match &*op.name {
            "arith.cmpi" => "icmp",
            "arith.cmpf" => "fcmp",
            "arith.select" => return Some(self.value(ty, format_args!("select {}", operands.iter().format(", ")))),
            name => [&BINARY[..], &UNARY, &CASTS].into_iter().find_map(|table| theirs(table, name))?,
        };
        let flags = self.flags(op, name);
        Some(match (operands, op.predicate()) {
            ([x, y], Some(predicate)) => self.value(ty, format_args!("{name} {flags}{predicate} {x}, {}", y.text)),
            ([x, y], None) => self.value(ty, format_args!("{name} {flags}{x}, {}", y.text)),
            ([x], _) if theirs(&UNARY, &op.name).is_some() => self.value(ty, format_args!("{name} {flags}{x}")),
            _ => self.value(ty, format_args!("{name} {flags}{} to {}", operands[0], Named(ty))),
        })
    }

    /// The ops that front ends write as a few instructions, which LLVM then looks for.
    fn formula(&mut self, op: &Op, operands: &[Operand], ty: &Type) -> Option<Operand> {
        let is_signed = op.name.ends_with("_s");
        Some(match (op.name.trim_end_matches("_s").trim_end_matches("_u"), operands) {
            ("ub.poison", []) => Operand::poison(ty),
            ("arith.index_cast" | "arith.index_castui", [x]) => self.resize(x, ty, op.name == "arith.index_cast"),
            // Without such a flag nothing is fused. It may be in any function, since calls are inlined.
            ("lockstep.round", [x]) if self.callees.iter().any(|(it, _)| it.body.walk().any(may_fuse)) => self
                .intrinsic("", "arithmetic.fence", &[ty], std::slice::from_ref(x), std::slice::from_ref(ty))
                .remove(0),
            ("lockstep.round", [x]) => x.clone(),
            ("lockstep.neg", [x]) => self.binary(&format!("sub {}", self.flags(op, "sub")), &Operand::splat(ty, 0), x),
            (name @ ("lockstep.shl" | "lockstep.shr"), [x, count]) => {
                let name = if name == "lockstep.shl" { "shl" } else { ["lshr", "ashr"][usize::from(is_signed)] };
                let count = self.count_for(x, count);
                self.binary(&format!("{name} {}", self.flags(op, name)), x, &count)
            }
            (name @ ("lockstep.rotl" | "lockstep.rotr"), [x, count]) => {
                let is_cut = count.width() > x.width() && !x.width().is_power_of_two();
                let count = if is_cut { &self.by("urem", count, x.width().into()) } else { count };
                let operands = [x.clone(), x.clone(), self.count_for(x, count)];
                let name = if name == "lockstep.rotl" { "fshl" } else { "fshr" };
                self.intrinsic("", name, &[ty], &operands, std::slice::from_ref(ty)).remove(0)
            }
            (name @ ("lockstep.mulhi" | "lockstep.avg_floor" | "lockstep.avg_ceil"), [x, y]) if x.width() <= 64 => {
                let [x, y] = &[x, y].map(|it| self.with_width(it, 2 * it.width(), is_signed));
                let (whole, dropped) = match name {
                    "lockstep.mulhi" => (self.binary("mul", x, y), ty.element().width()),
                    _ => (self.binary("add", x, y), 1),
                };
                let whole = if name == "lockstep.avg_ceil" { self.by("add", &whole, 1) } else { whole };
                let upper = self.by("lshr", &whole, dropped.into());
                self.resize(&upper, ty, false)
            }
            ("lockstep.qmul_round_sat", [x, y]) => {
                let [x, y] = &[x, y].map(|it| self.with_width(it, 2 * it.width(), true));
                let (product, fraction) = (self.binary("mul", x, y), ty.element().width() - 1);
                let rounded = self.by("add", &product, 1 << (fraction - 1));
                let scaled = self.by("ashr", &rounded, fraction.into());
                self.saturated(&scaled, ty, true)
            }
            _ => return None,
        })
    }

    pub(super) fn binary(&mut self, instruction: &str, x: &Operand, y: &Operand) -> Operand {
        self.value(&x.ty, format_args!("{} {x}, {}", instruction.trim_end(), y.text))
    }

    fn by(&mut self, instruction: &str, x: &Operand, bits: u128) -> Operand {
        self.binary(instruction, x, &Operand::splat(&x.ty, bits))
    }

    pub(super) fn compare(&mut self, predicate: &str, x: &Operand, y: &Operand) -> Operand {
        self.value(&x.ty.with_element(Element::BOOL), format_args!("icmp {predicate} {x}, {}", y.text))
    }

    pub(super) fn cast(&mut self, instruction: &str, x: &Operand, ty: &Type) -> Operand {
        self.value(ty, format_args!("{instruction} {x} to {}", Named(ty)))
    }

    /// Truncates or extends, unless both types have one width.
    pub(super) fn resize(&mut self, x: &Operand, ty: &Type, is_signed: bool) -> Operand {
        match x.width().cmp(&ty.element().width()) {
            Ordering::Equal => Operand { ty: ty.clone(), text: x.text.clone() },
            Ordering::Greater => self.cast("trunc", x, ty),
            Ordering::Less => self.cast(if is_signed { "sext" } else { "zext" }, x, ty),
        }
    }

    /// Signed integers, clamped to the range of a narrower type and cut to it.
    pub(super) fn saturated(&mut self, x: &Operand, ty: &Type, is_signed: bool) -> Operand {
        let greatest = ty.element().mask() >> u32::from(is_signed);
        let clamp = |x: Operand, (name, bound)| {
            let (wide, bound) = (x.ty.clone(), Operand::splat(&x.ty, bound));
            self.intrinsic("", name, &[&wide], &[x, bound], std::slice::from_ref(&wide)).remove(0)
        };
        let clamped =
            [("smin", greatest), ("smax", if is_signed { !greatest } else { 0 })].into_iter().fold(x.clone(), clamp);
        self.resize(&clamped, ty, false)
    }

    /// A scalar count in the type of what it shifts. One that is in range stays as it is.
    fn count_for(&mut self, x: &Operand, count: &Operand) -> Operand {
        if let Ok(constant) = count.text.parse::<i128>() {
            return Operand::splat(&x.ty, constant as u128 & count.ty.element().mask());
        }
        let lane = self.resize(count, &x.ty.scalar(), false);
        if x.ty.is_vector() { self.broadcast(&lane, &x.ty) } else { lane }
    }
}
