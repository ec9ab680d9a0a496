//! Enters the results of each batch in a campaign's books.

use super::batch::{Claims, Report};
use super::{Campaign, Tell};
use crate::books::{Books, Stage};
use crate::deadline::Deadline;
use crate::triage::{Reduced, Standing};
use lockstep_reports::TargetSummary;
use lockstep_targets::Sessions;
use lockstep_targets::catalog::Entry;

const MAX_COLD_STARTS: usize = 2;

pub struct Clerk<'a, 'b> {
    pub campaign: &'a Campaign<'a>,
    pub books: &'a mut Books<'b>,
    pub sessions: Sessions,
    pub claims: &'a Claims,
    pub deadline: Deadline,
}

impl Clerk<'_, '_> {
    pub fn file(&mut self, batch: u64, reports: Vec<Report>, tell: &mut Tell) -> anyhow::Result<()> {
        self.books.ledger.place = Stage::Fuzz.at(batch);
        self.books.run.summary.programs += reports.first().map_or(0, |report| report.verdicts.len() as u64);
        for report in reports {
            self.count(&report);
            let entry = &self.campaign.targets[report.target];
            for (key, reduced) in &report.reduced {
                let others = self.others(reduced);
                let ledger = &mut self.books.ledger;
                let file = |others: &_| ledger.file_like(key.as_deref(), &mut self.sessions, entry, reduced, others);
                let Some(filed) = self.deadline.file(&others, file)? else {
                    self.books.run.summary.leave_unexamined(&entry.label, 1);
                    continue;
                };
                if let Some(key) = key.clone().filter(|_| ledger.findings[filed.index].flaky) {
                    // The next such crash may be one that repeats.
                    super::locked(self.claims).remove(&(report.target, key));
                }
                if filed.is_first {
                    tell(self.books, false)?;
                }
            }
            for key in &report.repeats {
                let ledger = &mut self.books.ledger;
                let filed = ledger.count(entry, key).or_else(|| ledger.count_flaky(entry, key));
                self.books.run.summary.leave_unexamined(&entry.label, filed.is_none().into());
            }
        }
        self.books.run.summary.list(&self.books.ledger.findings);
        self.books.run.progress.get_or_insert_default().next_batch = batch + 1;
        tell(self.books, true)
    }

    fn count(&mut self, report: &Report) {
        let run = &mut self.books.run;
        let totals = &mut run.summary.targets[report.target];
        report.verdicts.iter().for_each(|&verdict| *totals.programs.entry(verdict).or_default() += 1);
        totals.checks += report.tally;
        totals.tensors += report.measures;
        totals.note_obstacle(report.obstacle.clone());
        let target = totals.target.clone();
        run.summary.checks += report.tally.checks();
        run.summary.leave_unexamined(&target, report.unexamined as u64);
        let exercised = run.exercised.entry(target).or_default();
        report.exercised.iter().for_each(|(op, count)| *exercised.entry(op.clone()).or_default() += count);
    }

    /// The targets to try a new finding on. A first build can take many seconds, so against the clock only a few
    /// targets are started just for that, and none for a known issue.
    fn others(&self, reduced: &Reduced) -> Vec<Entry> {
        let is_known = matches!(reduced.standing, Standing::Known(_));
        let is_warm = |&(entry, totals): &(&Entry, &TargetSummary)| {
            entry.target.compiler().is_linked_in || !is_known && !totals.programs.is_empty()
        };
        let all = self.campaign.targets.iter().zip(&self.books.run.summary.targets);
        let is_hurried = self.deadline.end().is_some();
        let takes_all =
            !is_hurried || !is_known && all.clone().filter(|target| !is_warm(target)).count() <= MAX_COLD_STARTS;
        all.filter(|target| takes_all || is_warm(target)).map(|(entry, _)| entry.clone()).collect()
    }
}
