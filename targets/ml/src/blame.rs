//! The part of a compiler that a wrong result comes from.

use crate::MlTarget;
use lockstep_interp::{MAX_STEPS, replicas};
use lockstep_ir::{Column, Literal, Outcome, Table, Type};
use lockstep_judge::Trial;
use lockstep_targets::{Blame, Blamer, Failure, Job};

impl Blamer for MlTarget {
    fn blame(&self, job: Job, _: &Outcome, actual: &Result<Outcome, Failure>) -> Option<Blame> {
        let actual = actual.as_ref().ok()?;
        let pass =
            if self.spec.converts { self.converter_or_kernel(job, actual)?.into() } else { self.pass_that_cures(job)? };
        Some(Blame { pass, rules: Vec::new() })
    }

    fn is_quick(&self) -> bool {
        self.spec.converts
    }
}

impl MlTarget {
    /// The last pass without which the result is right. Earlier ones mostly only prepare for it.
    fn pass_that_cures(&self, job: Job) -> Option<String> {
        let trial = Trial::new(job.program.clone(), job.inputs.clone(), self.contract, MAX_STEPS).ok()?;
        let source = &self.spec.source(job.program, Some(job.inputs)).ok()?;
        let replicas = replicas(job.program);
        let passes: Vec<String> =
            self.runner().ok()?.ask("optional_passes", (source, self.variant, replicas)).ok()?.ok()?;
        let cures = |pass: &String| {
            let arguments = (source, self.variant, replicas, pass);
            let execution =
                self.run_loaded(|worker| worker.ask("load_without", arguments), replicas, job.program, job.inputs);
            execution.is_ok_and(|it| trial.accepts(&it))
        };
        passes.into_iter().rev().find(cures)
    }

    /// Runs the converter's output on the reference, with the job's one row. A kernel is at fault only if that output is
    /// right and the runtime departs from it. A crash or a refusal says in its message where it came from.
    fn converter_or_kernel(&self, job: Job, actual: &Outcome) -> Option<&'static str> {
        let contract = self.contract;
        let model = self.build(job.program, job.inputs).ok()?.ok()?;
        let converted: String = self.tool("to_mlir", [model]).ok()?.ok()?;
        let converted = lockstep_interp::parse(&converted).pop()?.ok()?.program;
        // A model keeps its scales in f32, so its quantized types may not be quite the program's.
        let columns = job.inputs.columns.iter().zip(converted.entry().parameters());
        let columns = columns.map(|(column, ty)| Column { ty: retyped(&column.ty, ty), words: column.words.clone() });
        let inputs = Table { rows: job.inputs.rows, columns: columns.collect() };
        let written = Trial::new(job.program.clone(), job.inputs.clone(), contract, MAX_STEPS).ok()?;
        let converted = Trial::new(converted, inputs, contract, MAX_STEPS).ok()?;
        let is_kernel = allows(&written, &converted.expected.outcome(0)) && !allows(&converted, actual);
        Some(if is_kernel { "kernel" } else { "converter" })
    }
}

fn allows(trial: &Trial, outcome: &Outcome) -> bool {
    let outcome = match outcome {
        Outcome::Values(values) => {
            let retype = |(value, ty): (&Literal, _)| Literal::new(&retyped(&value.ty, ty), value.elements());
            Outcome::Values(values.iter().zip(&trial.program.entry().results).map(retype).collect())
        }
        trap => trap.clone(),
    };
    !trial.judge_outcome(0, &outcome).verdict.is_finding()
}

fn retyped(own: &Type, declared: &Type) -> Type {
    if own.element() == declared.element() { declared.with_shape(own.shape()) } else { own.clone() }
}
