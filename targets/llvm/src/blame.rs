//! The pass that `-opt-bisect-limit` names.

use crate::session::Builder;
use crate::target::LlvmTarget;
use lockstep_interp::MAX_STEPS;
use lockstep_ir::Outcome;
use lockstep_judge::Trial;
use lockstep_targets::batch::BatchCompiler;
use lockstep_targets::{Blame, Blamer, Failure, Job, Reproducer, Session, Target, cache};

/// What is blamed when a program stays wrong with every pass skipped that can be. Instruction selection is the likeliest.
const REQUIRED: &str = "any that llc cannot skip";

impl Blamer for LlvmTarget {
    /// `llc` is searched first, since a pass of `opt` may only bring about what `llc` gets wrong.
    fn blame(&self, job: Job, _: &Outcome, _: &Result<Outcome, Failure>) -> Option<Blame> {
        let builder = &self.builder().ok()?;
        let trial = &Trial::new(job.program.clone(), job.inputs.clone(), self.contract(job.mode), MAX_STEPS).ok()?;
        let search = Search { builder, job, trial };
        let pass = match search.passes([None, None])? {
            Err(crashed) => crashed,
            Ok(_) if search.is_right([None, Some(0)])? => search.first_wrong(|limit| [None, Some(limit)])?,
            Ok(_) if search.is_right([Some(0), Some(0)])? => search.first_wrong(|limit| [Some(limit), Some(0)])?,
            Ok(_) => REQUIRED.into(),
        };
        Some(Blame { pass, rules: Vec::new() })
    }

    fn annotate(&self, blame: &Blame, reproducer: &mut Reproducer) {
        let header = reproducer.text.find("\n\n").unwrap_or(0);
        reproducer.text.insert_str(header, &format!("\n; PASS: {}", blame.pass));
    }
}

struct Search<'a> {
    builder: &'a Builder,
    job: Job<'a>,
    trial: &'a Trial,
}

type Limits = [Option<usize>; 2];

impl Search<'_> {
    fn is_right(&self, limits: Limits) -> Option<bool> {
        let execution = Builder { limits, ..self.builder.clone() }.session().run(&[self.job]).ok()?.remove(0);
        Some(self.trial.accepts(&execution))
    }

    /// The passes that run under some limits and count towards them, or the pass that crashes.
    fn passes(&self, limits: Limits) -> Option<Result<Vec<String>, String>> {
        let (builder, folder) = (Builder { limits, ..self.builder.clone() }, cache::scratch("llvm").ok()?);
        let source = builder.emit(self.job, "f0").ok()?;
        let pipeline = builder.tools.mode(self.job.program, self.job.mode).pipeline;
        Some(match builder.compile(folder.path(), "m", &[(0, &source)], pipeline).ok()? {
            Ok(said) => Ok(said.lines().filter_map(running_pass).map(Into::into).collect()),
            Err(fault) => Err(fault.pass()?.into()),
        })
    }

    /// The pass at the least limit that gives a wrong result, when a limit of zero gives a right one.
    fn first_wrong(&self, limits: impl Fn(usize) -> Limits) -> Option<String> {
        let passes = self.passes(limits(i32::MAX as usize - 1))?.ok()?;
        let (mut right, mut wrong) = (0, passes.len());
        while right + 1 < wrong {
            let middle = right.midpoint(wrong);
            *(if self.is_right(limits(middle))? { &mut right } else { &mut wrong }) = middle;
        }
        passes.get(wrong.checked_sub(1)?).cloned()
    }
}

/// The name in a line such as `BISECT: running pass (3) instcombine on f`.
fn running_pass(line: &str) -> Option<&str> {
    line.strip_prefix("BISECT: running pass (")?.split_once(") ")?.1.split(" on ").next()
}
