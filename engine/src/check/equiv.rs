//! Tests a rewritten program against its original, on the reference alone.

use super::cases::{CaseFunction, Given, functions_of};
use super::checked::Judged;
use super::model::{Conversion, adapted};
use super::shares::Requirement;
use super::tasks::{Contents, Purpose, Tasks};
use crate::arrays::Arrays;
use crate::records::{Difference, Record, Shown, WrongElements};
use crate::{Events, Finished, RunOptions, Workspace, on_large_stack};
use anyhow::{bail, ensure};
use itertools::Itertools;
use lockstep_interp::{Refusal, has_tensors, replicas};
use lockstep_ir::{Case, Float, Literal, Table};
use lockstep_judge::{Departure, Equivalence, Evaluator, Values, Verdict};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Inputs with more elements than this are mostly weights, which it makes no sense to sample.
const MAX_SAMPLED: usize = 1 << 20;

/// `lockstep equiv`: tests that a rewritten program stays within what the original allows.
#[derive(Clone, Debug)]
pub struct Equiv {
    /// The original.
    pub before: PathBuf,
    /// The rewritten program, in the same dialect or another.
    pub after: PathBuf,
    /// The arguments of the original's entry function, in place of any `INPUT` lines.
    pub inputs: Arrays,
    /// A format in which the rewrite may keep `f32` values.
    pub narrow_to: Option<Float>,
    /// How many calls to sample.
    pub calls: usize,
    /// Decides the samples.
    pub seed: u64,
    /// As in [`Check`](super::Check).
    pub min_judged: f64,
    /// How to run it.
    pub options: RunOptions,
}

impl Equiv {
    /// Runs it.
    pub fn run(&self, workspace: &Workspace, events: Events) -> anyhow::Result<Finished> {
        ensure!(
            workspace.requested.is_empty(),
            "`equiv` runs no compiler, so nothing would be judged on the targets of -t"
        );
        on_large_stack(|| {
            let mut tasks = Tasks::new(workspace, Purpose::on_reference(self.min_judged), events);
            tasks.depend_on_setting((&self.inputs, self.narrow_to, self.calls, self.seed));
            let before = tasks.load(&self.before, Given { inputs: &self.inputs, ..Given::NOTHING })?;
            let after = tasks.load(&self.after, Given::NOTHING)?;
            let before = before.and_then(|it| whole(&self.before, it, &mut tasks));
            let after = after.and_then(|it| whole(&self.after, it, &mut tasks));
            match before.zip(after) {
                Some((before, after)) if before.iter().chain(&after).any(|it| it.shipped.is_some()) => {
                    self.add_models(before, after, &mut tasks)?;
                }
                Some((before, after)) => {
                    let [original, rewritten] = [&self.before, &self.after].map(|file| file.display());
                    let [first, second] = [before.len(), after.len()];
                    ensure!(first == second, "{original} has {first} cases, but {rewritten} has {second}");
                    before
                        .into_iter()
                        .zip(&after)
                        .try_for_each(|(it, after)| self.add(it.case, &after.case, &mut tasks))?;
                }
                None => {}
            }
            tasks.run(&self.options)
        })
    }

    fn settings(&self, workspace: &Workspace) -> lockstep_judge::Equiv {
        let Equiv { narrow_to, calls, seed, .. } = *self;
        let kinds = if self.inputs.elements() > MAX_SAMPLED { &[][..] } else { &Values::ALL };
        lockstep_judge::Equiv { narrow_to, calls, kinds, seed, forbidden: workspace.settings.forbidden, contract: None }
    }

    /// Pairs each function of a case with its namesake. Those that only the rewrite has are named.
    fn add<'a>(&'a self, before: Case, after: &Case, tasks: &mut Tasks<'a>) -> anyhow::Result<()> {
        let equiv = self.settings(tasks.workspace);
        let originals = functions_of(&self.before, before, |note| tasks.note(note))?;
        let Case { program: after, origins, .. } = after;
        let symbols = after.symbols();
        let is_alone = originals.iter().map(|original| &original.case.program.entry().name).all_equal();
        let mut reached = HashSet::new();
        for original in originals {
            let name = &original.case.program.entry().name;
            let Some(function) = symbols.get(name.as_str()).copied().or_else(|| is_alone.then(|| after.entry_index()))
            else {
                tasks.refuse(&self.after, Some(1), format!("there is no @{name} to compare"));
                continue;
            };
            after.reach(&symbols, function, &mut reached);
            let case =
                Case { program: after.rooted_with(&symbols, function), origins: origins.clone(), ..Case::default() };
            let rewritten = CaseFunction { file: self.after.as_path().into(), case, shipped: None };
            tasks.push(move |_| Ok(vec![self.compare(equiv, &original, &rewritten).into()]));
        }
        let others = after.functions.iter().enumerate().filter(|(index, it)| !it.private && !reached.contains(index));
        let others = others.map(|(_, function)| format!("@{}", function.name.escape_debug())).join(", ");
        if !others.is_empty() {
            tasks.note(&format!("{}: not compared with any original: {others}", self.after.display()))?;
        }
        Ok(())
    }

    /// Pairs each signature of a converted model with its namesake, or with the only one that the source has. A converter
    /// may leave signatures out.
    fn add_models<'a>(
        &'a self,
        before: Vec<CaseFunction>,
        after: Vec<CaseFunction>,
        tasks: &mut Tasks<'a>,
    ) -> anyhow::Result<()> {
        let name = |function: &CaseFunction| function.shipped.as_ref().and_then(|it| it.signature.clone());
        let mut left_out = before.iter().filter_map(name).collect_vec();
        for converted in &after {
            let wanted = name(converted).unwrap_or("serving_default".into());
            let source =
                before.iter().find(|it| name(it).as_ref() == Some(&wanted)).or(before.iter().exactly_one().ok());
            let Some(source) = source.cloned() else {
                bail!("{} has no signature {wanted:?} to compare {} with", self.before.display(), converted.place());
            };
            left_out.retain(|it| Some(it) != name(&source).as_ref());
            // Special values are for the compilers' own tests. No converter keeps all that they do.
            let kinds = if source.case.calls.is_empty() { &[Values::Ordinary][..] } else { &[] };
            let equiv = lockstep_judge::Equiv { kinds, calls: 1, ..self.settings(tasks.workspace) };
            let converted = adapted(converted, &source);
            tasks.push(move |worker| {
                worker.step(&format!("comparing {} with its source", converted.file.display()))?;
                Ok(vec![self.compare(equiv, &source, &converted).into()])
            });
        }
        if !left_out.is_empty() {
            tasks.note(&format!(
                "{}: not compared: @{}",
                self.before.display(),
                left_out.join(", @").escape_debug()
            ))?;
        }
        Ok(())
    }

    fn compare(&self, equiv: lockstep_judge::Equiv, original: &CaseFunction, rewritten: &CaseFunction) -> Judged {
        let place = rewritten.record(Verdict::Agree);
        let record = Record { function: original.record(Verdict::Agree).function.or(place.function.clone()), ..place };
        let has_model = original.shipped.is_some() || rewritten.shipped.is_some();
        // The original is run first, so what stops a comparison after that is in the rewrite.
        let alone = match Evaluator::new(&original.case).evaluate(original.case.program.entry_index(), None) {
            Ok(alone) => alone,
            Err(refusal) => return Judged::not_run(original, &self.before, refusal),
        };
        let inputs = alone.calls.into_iter().map(|(inputs, _)| inputs).collect_vec();
        let judged = match has_model && Conversion::is_quantizing(original, rewritten) {
            true => self.by_scales(record, original, rewritten, &inputs),
            false => equiv
                .compare(&original.case, &rewritten.case)
                .map(|it| self.by_layers(record, it, original, rewritten, inputs)),
        };
        match judged {
            Ok(record) => Judged::on_target(record).of(original, Requirement::Required),
            Err(refusal) => {
                let function = CaseFunction { shipped: rewritten.shipped.clone(), ..original.clone() };
                Judged::not_run(&function, &self.after, refusal)
            }
        }
    }

    fn by_scales(
        &self,
        record: Record,
        source: &CaseFunction,
        converted: &CaseFunction,
        calls: &[Vec<Literal>],
    ) -> Result<Record, Refusal> {
        let mut record = Conversion::new(source, converted, table(calls))?.judge_quantized(record)?;
        let saturates = record.layers.iter().any(|layer| layer.saturated > Some(0.0));
        if record.verdict.is_wrong()
            && saturates
            && self.inputs.is_empty()
            && source.case.calls.iter().all(|it| it.line == 0)
        {
            let cause = "sampled inputs are outside the ranges that it was calibrated for; give real ones with --input";
            record = Record { evidence: Default::default(), ..record }
                .counting(Verdict::Unsupported, Default::default())
                .saying(cause);
            record.judged = None;
            record.elements = None;
        }
        Ok(record)
    }

    /// The record of a comparison by the contract. A model's has the layer at which it goes wrong.
    fn by_layers(
        &self,
        record: Record,
        equivalence: Equivalence,
        source: &CaseFunction,
        converted: &CaseFunction,
        calls: Vec<Vec<Literal>>,
    ) -> Record {
        let wrong = equivalence.counterexample.as_ref().map(|example| example.inputs.clone());
        let record = judged(record, equivalence);
        let program = &converted.case.program;
        let is_layered = has_tensors(program) && replicas(program) == 1 && (program.size() > 1 || converted.is_model());
        let calls = wrong.or(self.options.out.as_ref().and(Some(calls))).filter(|_| is_layered);
        match calls.map(|calls| table(&calls)).and_then(|inputs| Conversion::new(source, converted, inputs).ok()) {
            Some(conversion) => conversion.locate(record),
            None => record,
        }
    }
}

fn table(calls: &[Vec<Literal>]) -> Table {
    Table::of(calls)
}

/// The cases or the signatures of a file, unless one is refused.
fn whole(file: &Path, contents: Contents, tasks: &mut Tasks) -> Option<Vec<CaseFunction>> {
    let cases = match contents {
        Contents::Model(signatures) => return Some(signatures),
        Contents::Cases(cases) if cases.is_empty() => {
            Err(lockstep_ir::Error { line: 1, message: "there is no function in this file".into() })
        }
        Contents::Cases(cases) => {
            cases.into_iter().map_ok(|case| CaseFunction { file: file.into(), case, shipped: None }).collect()
        }
    };
    cases.map_err(|error| tasks.refuse(file, Some(error.line), error.message)).ok()
}

/// Fills in a record with what a comparison of two programs showed.
pub(super) fn judged(record: Record, equivalence: Equivalence) -> Record {
    let Equivalence { tally, liberties, unjudged, counterexample } = equivalence;
    let worst = counterexample.as_ref().map_or(Verdict::Agree, |example| example.verdict);
    let mut record = record.with_liberties(liberties).counting(worst, tally);
    record.evidence.message = unjudged;
    if let Some(example) = counterexample {
        if let Departure::Gives(outcome) = &example.after {
            record.evidence.wrong = WrongElements::new(&example.wrong, &example.before, outcome);
        }
        let replica = (example.inputs.len() > 1).then(|| {
            format!("on replica {}; the inputs of all {} are listed in order", example.replica, example.inputs.len())
        });
        let (actual, cause) = match example.after {
            Departure::Gives(outcome) => (Shown::outcome(&outcome), None),
            Departure::Undefined(outcome, op) => {
                (Shown::outcome(&outcome), Some(format!("{op} is undefined here, so the result may be anything")))
            }
            Departure::Endless => (Vec::new(), Some("the original ends here, and the rewrite does not".into())),
        };
        record.evidence.message = cause.into_iter().chain(replica).reduce(|first, second| first + "\n" + &second);
        record.evidence.difference = Some(Difference {
            input: Shown::values(&example.inputs.concat()),
            expected: Shown::outcome(&example.before),
            allowed: example.allowed,
            actual,
        });
    }
    record
}
