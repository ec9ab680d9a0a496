//! What a run comes to. The exit code, the terminal and every report take it from here.

use crate::{Account, Finding, Refutation, Run, TargetSummary};
use itertools::Itertools;
use serde::Serialize;
use std::fmt::{self, Display};

/// How many causes a headline gives before it only counts them.
const MAX_CAUSES: usize = 3;

/// What a run comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// All that was asked for was judged, and nothing is new.
    Green,
    /// There is a new cause, or a known issue no longer fails.
    Red,
    /// Nothing was judged on a target that was asked for; or nothing is new, but the run is not whole.
    Incomplete,
}

/// A run's standing, with the reasons.
#[derive(Clone, Debug, Serialize)]
pub struct RunVerdict {
    /// The standing.
    pub verdict: Standing,
    /// The reason for it, in one line.
    pub headline: String,
    /// The IDs of the new findings, and of the newly refuted rules on which none of them is blamed.
    pub new_causes: Vec<String>,
    /// Each thing that would keep the run from being green if nothing were new.
    pub incomplete: Vec<String>,
}

impl Run {
    /// What was judged on each target, in all stages.
    pub fn account(&self, findings: &[Finding]) -> Account {
        let mut account = Account::default();
        for totals in &self.summary.targets {
            account.credit(&totals.target, totals.elements().judged);
            totals.obstacle.iter().for_each(|obstacle| account.excuse(&totals.target, obstacle));
        }
        if let Some(gate) = &self.gate {
            gate.replayed.iter().for_each(|case| case.enter(&mut account));
            gate.sweep.iter().for_each(|row| row.enter(&mut account));
        }
        account.credit_findings(findings);
        for TargetSummary { target, .. } in self.summary.targets.iter().filter(|totals| !totals.optional) {
            // A shard of a run of a set size may have been dealt no work for a target. `merge` answers for that one.
            if self.shard.count == 1 || self.plan.programs.is_none() || account.is_excused(target) {
                account.require(target);
            }
            account.excuse(target, self.why_no_program());
        }
        account
    }

    fn why_no_program(&self) -> &'static str {
        match self.plan.time {
            _ if self.progress.is_some() => "the run did not get to it",
            Some(_) => "time ran out before it gave any result; raise --time",
            None => "it was given no program; raise --programs",
        }
    }

    /// The verdict on the run, whose findings these are.
    pub fn verdict(&self, findings: &[Finding]) -> RunVerdict {
        let (account, new_causes) = (self.account(findings), self.new_causes(findings));
        let (gaps, fixed) = (account.gaps(), self.gate.as_ref().map_or(0, |gate| gate.fixed.len()));
        let red = [
            (!new_causes.is_empty()).then(|| count(new_causes.len() as u64, "new cause")),
            (fixed > 0).then(|| count(fixed as u64, "known issue") + " no longer failing"),
        ];
        let red = red.into_iter().flatten().join(", and ");
        let incomplete = self.incomplete(&account, findings);
        let (verdict, headline) = match (incomplete.is_empty(), red.is_empty()) {
            (true, true) => {
                let known = findings.iter().filter(|finding| finding.known).count();
                (Standing::Green, format!("nothing new, and {}", count(known as u64, "known finding")))
            }
            (_, false) if gaps.is_empty() && !self.is_superseded => {
                (Standing::Red, if self.progress.is_some() { format!("{red}; {UNFINISHED}") } else { red })
            }
            (_, false) => (Standing::Incomplete, format!("{}; there is also {red}", in_short(&incomplete))),
            (false, true) => (Standing::Incomplete, in_short(&incomplete)),
        };
        RunVerdict { verdict, headline, new_causes, incomplete }
    }

    fn new_causes(&self, findings: &[Finding]) -> Vec<String> {
        let new = findings.iter().filter(|finding| finding.is_new());
        let is_own_cause = |rule: &&Refutation| !rule.known && !new.clone().any(|finding| rule.explains(finding));
        let refuted = self.gate.iter().flat_map(|gate| &gate.refutations).filter(is_own_cause);
        let refuted = refuted.dedup_by(|a, b| a.rule.is_beside(&b.rule));
        new.clone().map(|it| it.id.clone()).chain(refuted.map(|it| it.id.clone())).collect()
    }

    fn incomplete(&self, account: &Account, findings: &[Finding]) -> Vec<String> {
        let (summary, gaps) = (&self.summary, account.gaps());
        let mut reasons = Vec::new();
        reasons.extend(self.is_superseded.then(|| "a later run in this folder failed before it began".into()));
        reasons.extend(self.progress.map(|_| UNFINISHED.into()));
        reasons.extend(self.gate.iter().flat_map(|gate| gate.undone.iter().cloned()));
        if gaps.is_empty() && self.progress.is_none() {
            reasons.extend((summary.programs == 0).then(|| format!("0 programs were run: {}", self.why_no_program())));
            reasons.extend((summary.programs > 0 && account.is_empty()).then(|| "nothing was checked".into()));
        }
        reasons.extend(gaps);
        let targets = summary.targets.iter().filter(|totals| totals.unexamined > 0).map(|totals| &totals.target);
        reasons.extend(unexamined(summary.unexamined, targets));
        reasons.extend(undecided(findings));
        reasons
    }
}

const UNFINISHED: &str = "the run did not finish";

/// Says that some failures on these targets were seen and not filed, if any were. Each may be new.
pub fn unexamined<'a>(failures: u64, targets: impl Iterator<Item = &'a String>) -> Option<String> {
    let targets = targets.unique().join(", ");
    let place = if targets.is_empty() { targets } else { format!(" on {targets}") };
    let what = if failures == 1 { "failure or possible hang was" } else { "failures or possible hangs were" };
    (failures > 0).then(|| format!("{failures} {what} left unexamined{place}: time ran out, or a batch had too many"))
}

/// Names the findings that may be new or known, if there are any.
pub fn undecided(findings: &[Finding]) -> Option<String> {
    let ids = findings.iter().filter(|finding| finding.undecided).map(|finding| &finding.id).join(", ");
    (!ids.is_empty()).then(|| format!("time ran out before it was clear whether these are known issues: {ids}"))
}

/// The first few of some reasons, in one line.
pub fn in_short(reasons: &[String]) -> String {
    let more = (reasons.len() > MAX_CAUSES).then(|| format!("and {} more", reasons.len() - MAX_CAUSES));
    reasons.iter().take(MAX_CAUSES).chain(&more).join("; ")
}

fn count(count: u64, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

impl Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
