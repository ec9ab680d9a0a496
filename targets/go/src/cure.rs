//! The pass whose removal cures a failure. It stands for the cause where no rule is to blame.

use crate::CONTRACT;
use crate::session::GoSession;
use lockstep_interp::MAX_STEPS;
use lockstep_judge::Trial;
use lockstep_targets::{Broken, Job, Session, stop};

/// The passes that some release can do without, last first. An earlier one that also cures a failure mostly just prepares
/// the code for a later one.
const OPTIONAL: [&str; 17] = [
    "loop rotate",
    "late nilcheck",
    "merge conditional branches",
    "tighten",
    "lowered cse",
    "pair",
    "addressing modes",
    "memcombine",
    "dse",
    "branchelim",
    "sccp",
    "prove",
    "nilcheckelim",
    "phiopt",
    "generic cse",
    "zero arg cse",
    "short circuit",
];

pub fn find(mut session: GoSession, job: Job) -> Option<String> {
    let trial = Trial::new(job.program.clone(), job.inputs.clone(), &CONTRACT, MAX_STEPS).ok()?;
    for pass in OPTIONAL {
        session.skip(pass);
        match stop::hastily(|| session.run(&[job])).0 {
            Ok(all) if trial.accepts(&all[0]) => {
                return Some(pass.into());
            }
            // A release that has no such pass refuses every program.
            Err(error) if !error.is::<Broken>() => return None,
            _ => {}
        }
    }
    None
}
