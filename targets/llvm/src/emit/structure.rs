//! Calls, branches, loops and memory as LLVM IR.

use super::Writer;
use super::entry::argument;
use super::syntax::{Named, Operand, stored};
use crate::instructions::{ATOMICS, theirs};
use itertools::Itertools;
use lockstep_ir::{Element, Op, Type};
use lockstep_targets::Failure;
use lockstep_targets::support::{self, no_op};
use std::fmt::Write;

pub fn is_structure(op: &Op) -> bool {
    support::is_structure(op) || op.name == "vector.load" || op.name == "vector.store"
}

/// The values that come along one edge, and the block that they come from.
type Edge = (Vec<Operand>, String);

/// The first block of a loop, whose `phi`s are written once the way back is known.
struct Header {
    label: String,
    /// Where they go in the code.
    position: usize,
    carried: Vec<Operand>,
    entry: Edge,
}

impl Writer<'_> {
    pub(super) fn structure(&mut self, op: &Op, operands: &[Operand]) -> Result<Vec<Operand>, Failure> {
        let types = &self.function.types_of(&op.results).cloned().collect_vec();
        Ok(match (&*op.name, operands) {
            ("func.call", _) => {
                let callee = self.callees.iter().find(|(function, _)| Some(&*function.name) == op.callee());
                let (_, name) = callee.ok_or_else(|| no_op(self.function, op))?;
                self.call(
                    "",
                    format_args!("@{name}({})", operands.iter().enumerate().map(argument).format(", ")),
                    types,
                )
            }
            ("scf.if", [condition]) => self.branch(op, condition)?,
            ("scf.for", [from, to, step, initial @ ..]) => self.counted_loop(op, [from, to, step], initial)?,
            ("scf.while", _) => self.while_loop(op, operands)?,
            ("memref.alloca" | "memref.alloc", []) => vec![self.allocate(&types[0])],
            ("memref.load" | "vector.load", [memory, index]) => {
                let (cell, alignment) = self.cell(memory, index);
                let kept = &types[0].with_element(stored(&memory.ty.scalar()).element());
                let loaded = self.value(kept, format_args!("load {}, ptr {cell}, align {alignment}", Named(kept)));
                vec![self.resize(&loaded, &types[0], false)]
            }
            ("memref.store" | "vector.store", [value, memory, index]) => {
                let (cell, alignment) = self.cell(memory, index);
                let kept = self.resize(value, &value.ty.with_element(stored(&memory.ty.scalar()).element()), false);
                self.line(format_args!("store {kept}, ptr {cell}, align {alignment}"));
                Vec::new()
            }
            ("lockstep.view", [memory, index]) => {
                vec![Operand { ty: types[0].clone(), text: self.cell(memory, index).0 }]
            }
            ("memref.copy", [from, to]) => {
                self.declarations.insert("declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)".into());
                let size = from.ty.count() * stored(&from.ty.scalar()).width() / 8;
                self.line(format_args!("call void @llvm.memmove.p0.p0.i32({to}, {from}, i32 {size}, i1 false)"));
                Vec::new()
            }
            ("memref.atomic_rmw", [x, memory, index]) => {
                let kind = op
                    .atomic_kind()
                    .and_then(|(kind, _)| theirs(&ATOMICS, kind))
                    .ok_or_else(|| no_op(self.function, op))?;
                let (cell, _) = self.cell(memory, index);
                vec![self.value(&x.ty, format_args!("atomicrmw {kind} ptr {cell}, {x} seq_cst"))]
            }
            ("lockstep.compare_exchange", [expected, new, memory, index]) => {
                let (cell, _) = self.cell(memory, index);
                let pair =
                    self.value(&new.ty, format_args!("cmpxchg ptr {cell}, {expected}, {new} seq_cst seq_cst")).text;
                vec![self.value(&new.ty, format_args!("extractvalue {{ {}, i1 }} {pair}, 0", Named(&new.ty)))]
            }
            _ => return Err(no_op(self.function, op)),
        })
    }

    fn allocate(&mut self, ty: &Type) -> Operand {
        let (memory, cell) = (Operand { ty: ty.clone(), text: self.name("%m") }, &stored(&ty.scalar()));
        let (array, size) = (format!("[{} x {}]", ty.count(), Named(cell)), ty.count() * cell.width() / 8);
        _ = writeln!(self.frame, "  {} = alloca {array}, align 16", memory.text);
        // A `memset` may become one store. With opaque pointers, release 14 drops that at a narrower store to its start.
        let is_volatile = self.dialect.release < 15;
        self.declarations.insert("declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)".into());
        self.line(format_args!("call void @llvm.memset.p0.i32({memory}, i8 0, i32 {size}, i1 {is_volatile})"));
        memory
    }

    /// The address of a cell, and its alignment.
    fn cell(&mut self, memory: &Operand, index: &Operand) -> (String, usize) {
        let cell = &stored(&memory.ty.scalar());
        (
            self.value(cell, format_args!("getelementptr inbounds {}, {memory}, {index}", Named(cell))).text,
            cell.width() / 8,
        )
    }

    fn open(&mut self, label: &str) {
        _ = writeln!(self.code, "{label}:");
        self.block = label.into();
    }

    fn branch_on(&mut self, condition: &Operand, [yes, no]: [&str; 2]) {
        self.line(format_args!("br {condition}, label %{yes}, label %{no}"));
    }

    fn jump(&mut self, label: &str, values: Vec<Operand>) -> Edge {
        self.line(format_args!("br label %{label}"));
        (values, self.block.clone())
    }

    fn named_like(&mut self, values: &[Operand]) -> Vec<Operand> {
        values.iter().map(|it| Operand { ty: it.ty.clone(), text: self.name("%v") }).collect()
    }

    /// Opens the block in which two edges meet.
    fn join(&mut self, label: &str, edges: [&Edge; 2]) -> Vec<Operand> {
        self.open(label);
        let joined = self.named_like(&edges[0].0);
        self.code += &phis(&joined, edges);
        joined
    }

    fn branch(&mut self, op: &Op, condition: &Operand) -> Result<Vec<Operand>, Failure> {
        let [yes, no, end] = &["then", "else", "end"].map(|word| self.name(word));
        self.branch_on(condition, [yes, no]);
        let mut arm = |label, region| {
            self.open(label);
            self.statements(region).map(|yielded| self.jump(end, yielded))
        };
        let edges = [&arm(yes, &op.regions[0])?, &arm(no, &op.regions[1])?];
        Ok(self.join(end, edges))
    }

    fn open_loop(&mut self, label: &str, entry: Edge) -> Header {
        self.open(label);
        Header { label: label.into(), position: self.code.len(), carried: self.named_like(&entry.0), entry }
    }

    fn close_loop(&mut self, header: &Header, back: &Edge) {
        self.code.insert_str(header.position, &phis(&header.carried, [&header.entry, back]));
    }

    /// The test is at the bottom, behind one that skips the loop, as `opt` would leave it.
    fn counted_loop(
        &mut self,
        op: &Op,
        [from, to, step]: [&Operand; 3],
        initial: &[Operand],
    ) -> Result<Vec<Operand>, Failure> {
        let [body, end] = &["loop", "end"].map(|word| self.name(word));
        let less = if op.attributes.get("unsignedCmp").is_some() { "ult" } else { "slt" };
        let enters = self.compare(less, from, to);
        self.branch_on(&enters, [body, end]);
        let skipped = (initial.to_vec(), self.block.clone());
        let header = self.open_loop(body, ([std::slice::from_ref(from), initial].concat(), self.block.clone()));
        self.bind(&op.regions[0].arguments, header.carried.clone());
        let yielded = self.statements(&op.regions[0])?;
        let next = self.binary("add", &header.carried[0], step);
        let goes_on = self.compare(less, &next, to);
        self.branch_on(&goes_on, [body, end]);
        self.close_loop(&header, &([&[next], &yielded[..]].concat(), self.block.clone()));
        Ok(self.join(end, [&skipped, &(yielded, self.block.clone())]))
    }

    fn while_loop(&mut self, op: &Op, initial: &[Operand]) -> Result<Vec<Operand>, Failure> {
        let [test, body, end] = &["while", "do", "end"].map(|word| self.name(word));
        let entry = self.jump(test, initial.to_vec());
        let header = self.open_loop(test, entry);
        self.bind(&op.regions[0].arguments, header.carried.clone());
        let mut passed = self.statements(&op.regions[0])?;
        self.branch_on(&passed.remove(0), [body, end]);
        self.open(body);
        self.bind(&op.regions[1].arguments, passed.clone());
        let yielded = self.statements(&op.regions[1])?;
        let back = self.jump(&header.label, yielded);
        self.close_loop(&header, &back);
        self.open(end);
        Ok(passed)
    }

    /// The same shape, with integers of this width.
    pub(super) fn with_width(&mut self, x: &Operand, width: u32, is_signed: bool) -> Operand {
        self.resize(x, &x.ty.with_element(Element::Int(width)), is_signed)
    }
}

fn phis(joined: &[Operand], [(first, from_first), (second, from_second)]: [&Edge; 2]) -> String {
    let phi = |(Operand { ty, text }, x, y): (&Operand, &Operand, &Operand)| {
        format!("  {text} = phi {} [ {}, %{from_first} ], [ {}, %{from_second} ]\n", Named(ty), x.text, y.text)
    };
    itertools::izip!(joined, first, second).map(phi).collect()
}
