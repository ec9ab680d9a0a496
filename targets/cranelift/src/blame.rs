//! The stage of Cranelift and the ISLE rules that a failure comes from.
//!
//! A rule is suspect as far as it fires in programs that fail in this way and not in those that pass. The measure is Ochiai's
//! (Abreu and others, "On the Accuracy of Spectrum-based Fault Localization", 2007), so blame on a rule is evidence, not proof.

use crate::codegen::Compiled;
use crate::modes::ALLOCATORS;
use crate::session::Running;
use crate::{CraneliftTarget, isle, lift};
use itertools::Itertools;
use lockstep_generate::{STEPS, Sample, Vocabulary};
use lockstep_interp::MAX_STEPS;
use lockstep_ir::{Outcome, Table};
use lockstep_judge::Trial;
use lockstep_targets::{Blame, BlamedRule, Blamer, Execution, Failure, Job, Target, wire};
use std::sync::OnceLock;

/// How many mutants of the case are tried, and how many unrelated programs.
const NEIGHBOURS: u64 = 96;

/// If more rules than this are equally suspect, that tells nothing.
const MAX_BLAMED: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    MidEnd,
    Lowering,
    Allocation,
}

impl Blamer for CraneliftTarget {
    fn blame(&self, job: Job, _: &Outcome, _: &Result<Outcome, Failure>) -> Option<Blame> {
        let trial = Trial::new(job.program.clone(), job.inputs.clone(), self.compiler.contract, MAX_STEPS).ok()?;
        let mut inquiry = Inquiry { session: self.explaining_session().ok()?, trial: &trial, mode: job.mode };
        let (compiled, execution) = inquiry.session.attempt(job, true).ok()?;
        if trial.accepts(&execution) || execution == Err(Failure::Timeout) {
            return None;
        }
        let (pass, folder) = match inquiry.stage(&compiled)? {
            Stage::MidEnd => ("mid-end", "src/opts/"),
            Stage::Lowering => ("lowering", "src/isa/"),
            Stage::Allocation => return Some(Blame { pass: "register allocation".into(), rules: Vec::new() }),
        };
        static VOCABULARY: OnceLock<Vocabulary> = OnceLock::new();
        let vocabulary = VOCABULARY.get_or_init(|| Vocabulary::new(|program| self.can_express(program)));
        let fired = compiled.rules.into_iter().filter(|rule| rule.starts_with(folder)).collect();
        let sources = self.sources();
        let describe = |rule: String| {
            let (file, line) = rule.split_once(" line ")?;
            // ISLE counts lines from 0.
            let line = line.parse::<usize>().ok()? + 1;
            let rule =
                sources.as_ref().and_then(|sources| isle::text_at(&sources.join(file), line)).unwrap_or_default();
            Some(BlamedRule { file: file.into(), line, rule, fingerprint: String::new() })
        };
        let rules = inquiry.most_suspect(fired, &execution, vocabulary)?.into_iter().filter_map(describe);
        Some(Blame { pass: pass.into(), rules: rules.sorted().collect() })
    }
}

struct Inquiry<'a> {
    session: Running,
    trial: &'a Trial,
    mode: usize,
}

impl Inquiry<'_> {
    fn stage(&mut self, compiled: &Compiled) -> Option<Stage> {
        if compiled.optimised.is_empty() {
            return Some(Stage::MidEnd);
        }
        let is_mid_end = match self.optimised_is_right(&compiled.optimised) {
            Some(is_right) => !is_right,
            None => self.is_cured_by("opt_level=none")?,
        };
        let other = ALLOCATORS.into_iter().find(|it| !self.session.modes[self.mode].has(it))?;
        Some(match is_mid_end {
            true => Stage::MidEnd,
            false if self.is_cured_by(other)? => Stage::Allocation,
            false => Stage::Lowering,
        })
    }

    fn is_cured_by(&mut self, setting: &str) -> Option<bool> {
        self.session.modes.push(self.session.modes[self.mode].with(setting));
        let job = Job { program: &self.trial.program, inputs: &self.trial.inputs, mode: self.session.modes.len() - 1 };
        Some(self.trial.accepts(&self.session.execute(job).ok()?))
    }

    /// Runs what the mid-end gave on the reference, if that has all its instructions.
    fn optimised_is_right(&self, text: &str) -> Option<bool> {
        let program = lift::program(&cranelift_reader::parse_functions(text).ok()?, "%main").ok()?;
        let row = self.trial.inputs.row(0);
        let retyped = row.iter().zip(program.entry().parameters());
        let row =
            retyped.map(|(value, ty)| wire::literal(ty, wire::slot_bits(&value.ty, value.elements()))).collect_vec();
        let inputs = Table::from_rows(program.entry().parameters(), &[&row]);
        let outcome = match Trial::new(program, inputs, self.trial.contract(), MAX_STEPS).ok()?.expected.outcome(0) {
            Outcome::Values(values) => {
                let retyped = values.iter().zip(&self.trial.program.entry().results);
                Outcome::Values(
                    retyped
                        .map(|(value, ty)| wire::literal(ty, wire::slot_bits(&value.ty, value.elements())))
                        .collect(),
                )
            }
            trap => trap,
        };
        Some(!self.trial.judge_outcome(0, &outcome).verdict.is_finding())
    }

    fn most_suspect(&mut self, rules: Vec<String>, failed: &Execution, vocabulary: &Vocabulary) -> Option<Vec<String>> {
        let mutants = (0..NEIGHBOURS).map(|seed| (Sample::mutant(vocabulary, &self.trial.program, seed), true));
        let others = (0..NEIGHBOURS).map(|seed| (Sample::from_seed(vocabulary, seed), false));
        let mut failing = vec![1.0_f64; rules.len()];
        let mut passing = vec![0.0; rules.len()];
        for (Sample { program, inputs }, is_related) in mutants.chain(others).filter(|_| !rules.is_empty()) {
            let Ok(trial) = Trial::new(program, self.with_own_row(inputs), self.trial.contract(), STEPS) else {
                continue;
            };
            let job = Job { program: &trial.program, inputs: &trial.inputs, mode: self.mode };
            let (compiled, execution) = self.session.attempt(job, true).ok()?;
            let is_alike = execution.as_ref().err().map(std::mem::discriminant)
                == failed.as_ref().err().map(std::mem::discriminant);
            let counts = match trial.accepts(&execution) {
                true => &mut passing,
                false if is_related && is_alike => &mut failing,
                false if execution == Err(Failure::Timeout) => break,
                false => continue,
            };
            rules.iter().positions(|rule| compiled.rules.contains(rule)).for_each(|at| counts[at] += 1.0);
        }
        let score = |at: &usize| failing[*at] / (failing[*at] + passing[*at]).sqrt();
        let top = (0..rules.len()).max_set_by(|a, b| score(a).total_cmp(&score(b)));
        Some(top.iter().filter(|_| top.len() <= MAX_BLAMED).map(|&at| rules[at].clone()).collect())
    }

    /// A fault may show on few inputs, so a neighbour gets the case's own too, if it takes them.
    fn with_own_row(&self, inputs: Table) -> Table {
        let own = self.trial.inputs.row(0);
        let types = || own.iter().map(|value| &value.ty);
        match inputs.columns.iter().map(|column| &column.ty).eq(types()) {
            true => Table::from_rows(
                types(),
                &(0..inputs.rows).map(|row| inputs.row(row)).chain([own.clone()]).collect_vec(),
            ),
            false => inputs,
        }
    }
}
