//! Flags such as `nsw` and `nnan`, for a compiler in which a broken promise gives poison.
//!
//! A flag is set where it holds on some of the inputs, and now and then where it does not. Most rows that meet poison
//! are then left out, since they are slow to judge. The rest show whether poison spreads further than it may.

use crate::choose::Choose;
use crate::{STEPS, Sample, inputs_for};
use fastrand::Rng;
use itertools::Itertools;
use lockstep_interp::elementwise::Flags;
use lockstep_interp::{Contract, Runner, Status, facts};
use lockstep_ir::{Attributes, Function, Op, Program, Table};

/// The others let a compiler change results by more than any bound that LLVM's Language Reference gives.
const FAST_MATH: &[&str] = &["nnan", "ninf", "nsz", "contract"];

/// How many rows that meet poison are kept.
const POISONED_ROWS: usize = 6;

/// On how many rows the flags are tried.
const ANCHORS: [usize; 4] = [1, 2, 8, 16];

/// How many flags one program is tried with.
const MAX_TRIES: usize = 12;

/// The program, in half of all cases with flags, and inputs that suit it.
pub fn with_promises(mut program: Program, contract: &Contract, rows: usize, seed: u64) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let inputs = inputs_for(&program, rows + rows / 2, seed);
    if rng.bool() {
        let (clean, _) = sort_rows(&program, &inputs, contract);
        let count = *rng.pick(&ANCHORS);
        let anchors = inputs.select(&rng.choose_multiple(clean, count));
        add_flags(&mut program, anchors, contract, rng);
    }
    mostly_defined(Sample { program, inputs }, contract)
}

/// Leaves out the rows that have undefined behaviour, and all but a few of those that meet poison.
pub fn mostly_defined(Sample { program, inputs }: Sample, contract: &Contract) -> Sample {
    let (clean, poisoned) = sort_rows(&program, &inputs, contract);
    let kept = clean.into_iter().chain(poisoned.into_iter().take(POISONED_ROWS)).pad_using(1, |_| 0).collect_vec();
    Sample { inputs: inputs.select(&kept), program }
}

/// The rows that return without meeting poison, and those that meet it.
fn sort_rows(program: &Program, inputs: &Table, contract: &Contract) -> (Vec<usize>, Vec<usize>) {
    let run = Runner::new(program, contract, STEPS).run(inputs, &(0..inputs.rows).collect_vec()).unwrap_or_default();
    run.statuses.iter().positions(|&status| status == Status::Running).partition(|&row| !run.open[row])
}

/// Each flag must hold on one of the rows on which all before it do. With many rows, even a rare promise is kept on some.
fn add_flags(program: &mut Program, mut anchors: Table, contract: &Contract, rng: &mut Rng) {
    let ops = program.functions.iter().flat_map(|function| function.body.walk().map(move |op| (function, op)));
    let candidates = ops.map(|(function, op)| flags_of(function, op)).enumerate().filter(|(_, all)| !all.is_empty());
    let percent = *rng.pick(&[30, 60, 100]);
    for (position, all) in rng.choose_multiple(candidates, MAX_TRIES) {
        if anchors.rows == 0 || !rng.percent(percent) {
            continue;
        }
        let words = all.iter().copied().filter(|_| rng.bool()).collect_vec();
        let flags = Flags::attributes(if words.is_empty() { std::slice::from_ref(rng.pick(all)) } else { &words });
        edit(program, position, |attributes| attributes.extend(flags.clone()));
        let (clean, _) = sort_rows(program, &anchors, contract);
        if !clean.is_empty() {
            anchors = anchors.select(&clean);
        } else if !rng.one_in(12) {
            edit(program, position, |attributes| flags.0.iter().for_each(|(name, _)| _ = attributes.remove(name)));
        }
    }
}

fn flags_of(function: &Function, op: &Op) -> &'static [&'static str] {
    let is_float = |&value| function[value].element().is_float();
    let is_arithmetic = || facts(op).is_monotone && !op.name.contains("fpto") && op.dialect() != "lockstep";
    match &*op.name {
        // With `contract`, LLVM may drop a rounding to `f32`, for which the judge has no liberty.
        "arith.truncf" | "arith.extf" => &FAST_MATH[..3],
        _ if op.operands.iter().all(is_float) && is_arithmetic() => FAST_MATH,
        name => Flags::promises_of(name),
    }
}

/// Changes the attributes of the op at a position among all.
fn edit(program: &mut Program, position: usize, change: impl Fn(&mut Attributes)) {
    let mut positions = 0..;
    for function in &mut program.functions {
        function.body.walk_mut(&mut |op| {
            if positions.next() == Some(position) {
                change(&mut op.attributes);
            }
        });
    }
}
