//! Which known issues account for a failure, element by element.

use super::observation::{Observation, Part};
use super::scene::Site;
use super::{Issue, KnownIssues, Runner};
use itertools::Itertools;
use lockstep_interp::has_tensors;

/// How many elements of an op are tried for a wrong one that lies in a result of another shape.
const MAX_UNALIGNED: usize = 64;

/// What the known issues make of a failure.
#[derive(Debug, Default)]
pub struct Explanation<'a> {
    /// Those that account for some part of it.
    pub issues: Vec<&'a Issue>,
    /// The first wrong part that none accounts for.
    pub residue: Option<Part>,
    /// Whether some part was taken on trust, for want of a compiler to try a cure on.
    pub is_presumed: bool,
    /// The ID of each issue with the same ops that left a part unexplained, and the reason.
    pub doubts: Vec<(&'a str, String)>,
}

impl<'a> Explanation<'a> {
    /// The issue to file the failure under, if nothing is left unexplained.
    pub fn known(&self) -> Option<&'a Issue> {
        self.issues.first().copied().filter(|_| self.residue.is_none())
    }
}

impl KnownIssues {
    /// Accounts for each wrong part. Without a `runner`, every cure is presumed to work.
    pub fn explain(&self, seen: &Observation, mut runner: Option<&mut Runner>) -> anyhow::Result<Explanation<'_>> {
        let mut residue = seen.wrong_parts();
        let mut explanation = Explanation::default();
        let cure = |issue: &'_ Issue| issue.symptom.as_ref().is_some_and(|symptom| symptom.cured_by.is_some());
        let is_by_rule = |issue: &Issue| seen.actual.is_ok() && issue.symptom.is_none() && !issue.rules.is_empty();
        for issue in self.issues.iter().filter(|it| !is_by_rule(it) && it.fits(seen)).sorted_by_key(|it| cure(it)) {
            let before = residue.len();
            let mut doubt = "it has other ops".to_owned();
            if issue.trigger.is_none() && issue.symptom.is_none() {
                residue.clear();
            }
            for site in issue.sites(seen) {
                if residue.is_empty() {
                    break;
                }
                let left = match (issue.left_by(seen, &site, &residue), runner.as_deref_mut()) {
                    (Ok(left), Some(runner)) => issue.try_cure(seen, &site, runner)?.map(|()| left),
                    (left, _) => left,
                };
                match left {
                    Ok(left) => (residue, doubt) = (left, "it explains only some of the wrong elements".into()),
                    Err(reason) => doubt = reason,
                }
            }
            if residue.len() < before {
                explanation.issues.push(issue);
                explanation.is_presumed |= cure(issue) && runner.is_none();
            }
            if residue.is_empty() {
                break;
            }
            explanation.doubts.push((&issue.id, doubt));
        }
        Ok(Explanation { residue: residue.first().copied(), ..explanation })
    }

    /// The IDs of the issues that a program may have set off on some rows, however large it still is. The rows must have
    /// one verdict and one message.
    pub fn suspects(&self, rows: &[Observation]) -> Vec<&str> {
        let possible = self.issues.iter().filter(|issue| rows.first().is_some_and(|seen| issue.is_possible(seen)));
        let triggered = possible.filter(|issue| rows.iter().any(|seen| issue.may_be_triggered(seen)));
        triggered.map(|issue| issue.id.as_str()).unique().collect()
    }

    /// Whether a step of a reduction sets off an issue that cannot have caused the failure before it.
    pub fn is_newly_triggered(&self, before: &Observation, after: &Observation) -> bool {
        let is_triggered = |issue: &&Issue| {
            issue.trigger.is_some()
                && issue.is_possible(after)
                && issue.sites(after).iter().any(|it| issue.is_set_off(it))
        };
        let mut triggered = self.issues.iter().filter(is_triggered);
        triggered.any(|new| !self.issues.iter().any(|issue| issue.id == new.id && issue.may_be_triggered(before)))
    }
}

impl Issue {
    fn is_set_off(&self, site: &Site) -> bool {
        self.triggered(site).is_ok_and(|elements| !elements.is_empty())
    }

    /// An op in a region or in a called function sees values that are not known.
    fn may_be_triggered(&self, seen: &Observation) -> bool {
        self.trigger.is_none() || self.sites(seen).iter().any(|site| !site.is_statement() || self.is_set_off(site))
    }

    /// The parts that the trigger and the symptom leave unexplained at one op, or why they explain none.
    pub(super) fn left_by(&self, seen: &Observation, site: &Site, parts: &[Part]) -> Result<Vec<Part>, String> {
        let triggered = self.triggered(site)?;
        if triggered.is_empty() {
            return Err("its trigger does not hold".into());
        }
        let mut test = self.symptom.as_ref().map(|symptom| symptom.at(seen, site)).transpose()?;
        let mut left = Vec::new();
        let mut is_any_triggered = false;
        for &part in parts {
            let elements = match part {
                Part::Element(result, at) if seen.trial.expected.values.columns[result].ty.shape() == site.shape() => {
                    triggered.binary_search(&at).map_or(&[][..], |found| &triggered[found..=found])
                }
                _ => &triggered[..triggered.len().min(MAX_UNALIGNED)],
            };
            is_any_triggered |= !elements.is_empty();
            let holds = elements.iter().map(|&at| test.as_mut().map_or(Ok(true), |test| test.holds(part, at)));
            if !holds.process_results(|mut holds| holds.any(|it| it))? {
                left.push(part);
            }
        }
        match left.len() == parts.len() {
            true if is_any_triggered => Err("its symptom is another".into()),
            true => Err("its trigger does not hold where the result is wrong".into()),
            false => Ok(left),
        }
    }

    fn try_cure(&self, seen: &Observation, site: &Site, runner: &mut Runner) -> anyhow::Result<Result<(), String>> {
        let trial = match self.symptom.as_ref().and_then(|it| it.cured_by.as_ref()).map(|it| it.apply(seen, site)) {
            Some(Ok(trial)) => trial,
            other => return Ok(other.transpose().map(drop)),
        };
        Ok(match runner(&trial)?.map(|results| trial.judge(&results)) {
            Err(message) => Err(format!("its cure does not run: {message}")),
            Ok(judgement) if judgement.verdict.is_finding() => Err("its cure does not help".into()),
            Ok(judgement) if judgement.tally.elements.judged == 0 => {
                Err("the result of its cure cannot be judged".into())
            }
            Ok(_) if needs_its_batch(seen, runner)? => {
                Err("the program is right without its cure too, if it is built alone".into())
            }
            Ok(_) => Ok(()),
        })
    }
}

/// Scalar programs are built many at once, and a cure is tried alone. Tensor programs are always built alone.
fn needs_its_batch(seen: &Observation, runner: &mut Runner) -> anyhow::Result<bool> {
    Ok(!has_tensors(&seen.trial.program) && seen.actual.is_ok() && seen.trial.accepts(&runner(seen.trial)?))
}
