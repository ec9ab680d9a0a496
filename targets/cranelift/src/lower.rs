//! Programs as CLIF: functions, control flow and memory.

use crate::clif::{self, LITTLE_ENDIAN, Shorthands, arguments};
use crate::isa::Arch;
use crate::merge::merged;
use crate::modes::Mode;
use crate::opcodes::{clif_type, direct, float_condition};
use cranelift_codegen::cursor::FuncCursor;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, TrapCode, types};
use lockstep_ir::{Function, Op, Program, Region, Type, Value};
use lockstep_targets::Failure;
use lockstep_targets::expand::expand;
use lockstep_targets::support::{atomic_kind, check_op, check_results};
use lockstep_targets::wire;
use rustc_hash::FxHashMap;

pub type Lowered<T = Vec<ir::Value>> = Result<T, Failure>;

const ATOMICS: [(&str, ir::AtomicRmwOp); 9] = {
    use ir::AtomicRmwOp::*;
    [
        ("assign", Xchg),
        ("addi", Add),
        ("andi", And),
        ("ori", Or),
        ("xori", Xor),
        ("mins", Smin),
        ("maxs", Smax),
        ("minu", Umin),
        ("maxu", Umax),
    ]
};

/// The program's functions. The entry is `%main`, and comes last.
pub fn lower(program: &Program, arch: &Arch, mode: &Mode) -> Lowered<Vec<ir::Function>> {
    if let Some(functions) = crate::lift::written(program) {
        return Ok(functions);
    }
    let has = |function: &Function, op: &Op| match &*op.name {
        "arith.cmpf" => op.predicate().and_then(float_condition).is_some(),
        "arith.extsi" | "arith.select" => true,
        _ if atomic_kind(function, op, 64).is_some() => true,
        "arith.cmpi" => function[op.operands[0]].element().width() > 1,
        "arith.extui" => function[op.results[0]].is_scalar(),
        // The back end says that it lacks these, and front ends expand them for it.
        name if arch.name == "riscv64" && (name.contains("_overflow_") || name == "arith.addui_extended") => false,
        _ => direct(function, op).is_some(),
    };
    let program = expand(program, &has);
    let entry = program.entry_index();
    let name = |index| if index == entry { "main".into() } else { format!("f{index}") };
    let names = program.symbols().into_iter().map(|(symbol, index)| (symbol, name(index))).collect();
    let order = (0..program.functions.len()).filter(|&index| index != entry).chain([entry]);
    order.map(|index| lower_function(&program.functions[index], &names, arch, mode)).collect()
}

fn lower_function(
    function: &Function,
    names: &FxHashMap<&str, String>,
    arch: &Arch,
    mode: &Mode,
) -> Lowered<ir::Function> {
    check_results(function)?;
    let signature =
        clif::signature(mode.call_conv(), &clif_types(function.parameters())?, &clif_types(&function.results)?);
    let mut outcome = Ok(());
    let lowered = clif::function(&names[&*function.name], signature, |cursor, parameters| {
        let mut lowering = Lowering { cursor, function, names, arch, mode, values: vec![None; function.types.len()] };
        outcome =
            lowering.region(&function.body, parameters).map(|results| _ = lowering.cursor.ins().return_(&results));
    });
    outcome.map(|()| lowered)
}

fn clif_types<'a>(types: impl IntoIterator<Item = &'a Type>) -> Lowered<Vec<ir::Type>> {
    types.into_iter().map(clif_type).collect()
}

pub struct Lowering<'a, 'f> {
    pub cursor: &'a mut FuncCursor<'f>,
    pub function: &'a Function,
    names: &'a FxHashMap<&'a str, String>,
    arch: &'a Arch,
    mode: &'a Mode,
    values: Vec<Option<ir::Value>>,
}

impl Lowering<'_, '_> {
    fn get(&self, values: &[Value]) -> Vec<ir::Value> {
        values.iter().map(|value| self.values[value.index()].expect("values are defined before use")).collect()
    }

    fn define(&mut self, values: &[Value], lowered: &[ir::Value]) {
        values.iter().zip(lowered).for_each(|(value, &lowered)| self.values[value.index()] = Some(lowered));
    }

    fn region(&mut self, region: &Region, arguments: &[ir::Value]) -> Lowered {
        self.define(&region.arguments, arguments);
        for op in region.statements() {
            check_op(self.function, op)?;
            let results = self.op(op, &self.get(&op.operands), &clif_types(self.function.types_of(&op.results))?)?;
            self.define(&op.results, &results);
        }
        Ok(self.get(region.yielded()))
    }

    fn op(&mut self, op: &Op, operands: &[ir::Value], results: &[ir::Type]) -> Lowered {
        let operand_types = || clif_types(self.function.types_of(&op.operands));
        let flags = if self.mode.like_wasmtime { LITTLE_ENDIAN } else { MemFlagsData::new().with_notrap() };
        Ok(match &*op.name {
            "func.call" => {
                let signature = clif::signature(self.mode.call_conv(), &operand_types()?, results);
                self.cursor.call(&self.names[op.callee().unwrap_or_default()], signature, operands)
            }
            "scf.if" => self.branch(op, operands[0], results)?,
            "scf.for" => self.counted_loop(op, operands, &operand_types()?[2..])?,
            "scf.while" => self.while_loop(op, operands, &operand_types()?)?,
            "memref.alloca" | "memref.alloc" => vec![self.allocate(&self.function[op.results[0]])],
            "memref.load" | "vector.load" => {
                let address = self.address(&op.operands, op.results[0]);
                vec![self.cursor.ins().load(results[0], flags, address, 0)]
            }
            "memref.store" | "vector.store" => {
                let address = self.address(&op.operands[1..], op.operands[0]);
                self.cursor.ins().store(flags, operands[0], address, 0);
                Vec::new()
            }
            "lockstep.view" => vec![self.address(&op.operands, op.results[0])],
            _ if let Some(kind) = atomic_kind(self.function, op, 64) => {
                let address = self.address(&op.operands[op.operands.len() - 2..], op.results[0]);
                vec![match ATOMICS.into_iter().find(|(own, _)| *own == kind) {
                    Some((_, update)) => self.cursor.ins().atomic_rmw(results[0], flags, update, address, operands[0]),
                    None => self.cursor.ins().atomic_cas(flags, address, operands[0], operands[1]),
                }]
            }
            _ if self.mode.merges
                && let Some(result) = merged(self.cursor, op, operands, results) =>
            {
                vec![result]
            }
            _ => self.arithmetic(op, operands, results)?,
        })
    }

    fn branch(&mut self, op: &Op, condition: ir::Value, results: &[ir::Type]) -> Lowered {
        let arms = [self.cursor.block(&[]), self.cursor.block(&[])];
        let join = self.cursor.block(results);
        self.cursor.ins().brif(condition, arms[0], &[], arms[1], &[]);
        for (arm, region) in arms.into_iter().zip(&op.regions) {
            self.cursor.enter(arm);
            let yielded = self.region(region, &[])?;
            self.cursor.goto(join, &yielded);
        }
        Ok(self.cursor.enter(join))
    }

    /// `state` has the types of the counter and of the carried values.
    fn counted_loop(&mut self, op: &Op, operands: &[ir::Value], state: &[ir::Type]) -> Lowered {
        let test = self.cursor.block(state);
        let body = self.cursor.block(&[]);
        let exit = self.cursor.block(&state[1..]);
        self.cursor.goto(test, &[&operands[..1], &operands[3..]].concat());
        let state = self.cursor.enter(test);
        let less =
            if op.attributes.get("unsignedCmp").is_some() { IntCC::UnsignedLessThan } else { IntCC::SignedLessThan };
        let goes_on = self.cursor.ins().icmp(less, state[0], operands[1]);
        self.cursor.ins().brif(goes_on, body, &[], exit, &arguments(&state[1..]));
        self.cursor.enter(body);
        let mut next = self.region(&op.regions[0], &state)?;
        next.insert(0, self.cursor.ins().iadd(state[0], operands[2]));
        self.cursor.goto(test, &next);
        Ok(self.cursor.enter(exit))
    }

    fn while_loop(&mut self, op: &Op, operands: &[ir::Value], state: &[ir::Type]) -> Lowered {
        let test = self.cursor.block(state);
        let body = self.cursor.block(&[]);
        let exit = self.cursor.block(&[]);
        self.cursor.goto(test, operands);
        let state = self.cursor.enter(test);
        let mut passed = self.region(&op.regions[0], &state)?;
        self.cursor.ins().brif(passed.remove(0), body, &[], exit, &[]);
        self.cursor.enter(body);
        let next = self.region(&op.regions[1], &passed)?;
        self.cursor.goto(test, &next);
        self.cursor.enter(exit);
        Ok(passed)
    }

    fn allocate(&mut self, memory: &Type) -> ir::Value {
        let size = wire::size(memory) as u32;
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size, self.arch.stack_alignment.ilog2() as u8);
        let slot = self.cursor.func.create_sized_stack_slot(slot);
        let address = self.cursor.ins().stack_addr(types::I64, slot, 0);
        let zero = self.cursor.ins().iconst(types::I64, 0);
        for offset in (0..size as i32).step_by(8) {
            self.cursor.ins().store(MemFlagsData::trusted(), zero, address, offset);
        }
        address
    }

    /// The address in `place`, a memory and an index, after trapping if `moved` would not fit there.
    fn address(&mut self, place: &[Value], moved: Value) -> ir::Value {
        let memory = &self.function[place[0]];
        let [base, index] = [0, 1].map(|at| self.get(place)[at]);
        let starts = (memory.count() + 1).saturating_sub(self.function[moved].count());
        let outside = self.cursor.ins().icmp_imm_u(IntCC::UnsignedGreaterThanOrEqual, index, starts as i64);
        self.cursor.ins().trapnz(outside, TrapCode::HEAP_OUT_OF_BOUNDS);
        let offset = self.cursor.ins().ishl_imm_u(index, i64::from(wire::lane_size(memory).ilog2()));
        self.cursor.ins().iadd(base, offset)
    }
}
