//! `lockstep rules` and `lockstep rules --prove`: a verdict on each rule.

use super::{Arguments, Context, Status, Work, progress, subjects};
use crate::files::read_text;
use crate::rules::confirm::{Reach, confirm};
use crate::rules::z3;
use itertools::Itertools;
use lockstep_rules::{Checker, KnownIssue, KnownIssues, Report, Summary, Verdict};
use serde::Serialize;
use std::collections::{HashMap, HashSet};

/// All that is known of one rule.
#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    known: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(flatten)]
    reach: Option<&'a Reach>,
}

pub fn run(work: &Work, arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    let known = match &arguments.known_rules {
        Some(path) => KnownIssues::parse(path, &read_text(path)?)?,
        None => context.known_rules()?,
    };
    let solver = arguments.prove.then(|| z3::start(arguments.time_limit)).transpose()?;
    let checker = solver.iter().fold(Checker::new(&work.tree), Checker::proving);
    let reports = {
        let progress = progress("rules checked", work.rules.len())?;
        work.pool.install(|| checker.check_all(&work.rules, |_| progress.inc(1)))?
    };
    let reaches = if arguments.no_confirm { HashMap::new() } else { try_on_compiler(work, &reports, context)? };

    // Go's own files have thousands of these, which would bury the refutations.
    let undecided =
        reports.iter().filter(|report| !work.named.is_empty() && !report.verdict.is_decided()).collect_vec();
    undecided.iter().try_for_each(|report| context.say(format_args!("{report}\n")))?;

    let (mut refuted, mut new) = (0, 0);
    for (index, report) in reports.iter().enumerate() {
        let (issue, is_refuted) = (known.find(report), matches!(report.verdict, Verdict::Refuted { .. }));
        let (id, reach) = (issue.map(|issue| &*issue.id), reaches.get(&index));
        let line = Line { report, known: is_refuted.then_some(issue.is_some()), id, reach };
        context.print(&line, describe(report, issue, reach, !work.named.is_empty()))?;
        refuted += usize::from(is_refuted);
        new += usize::from(is_refuted && issue.is_none());
    }
    let summary = Summary::new(&reports);
    let (decided, in_scope) = (summary.decided(), summary.in_scope());
    let confirmed = reaches.values().filter(|reach| matches!(reach, Reach::Confirmed { .. })).count();
    context.say(format_args!(
        "\n{summary}\n\n{decided} of {in_scope} rules in scope are decided, and {} are out of scope. \
         {refuted} refuted: {new} new, {} known; {confirmed} confirmed on the compiler.\n",
        reports.len() - in_scope,
        refuted - new
    ))?;
    let checked = work.rules.iter().zip(&reports).filter(|(_, report)| report.verdict.is_decided());
    let shortfall = work.require_each_file(checked.map(|(rule, _)| rule)).max(require_own_rules(work, &undecided)?);
    Ok(match decided {
        _ if new > 0 => Status::Finding,
        0 => Status::Unchecked,
        _ => Status::Clean.max(shortfall),
    })
}

/// A rule that the tree does not have is the user's own, and so what the check was asked for: it has to be decided.
fn require_own_rules(work: &Work, undecided: &[&Report]) -> anyhow::Result<Status> {
    let mut in_tree = HashSet::new();
    for arch in undecided.iter().map(|report| report.arch).unique() {
        in_tree.extend(work.tree.own_rules(arch)?.iter().map(|rule| rule.fingerprint()));
    }
    let own = undecided.iter().filter(|report| !in_tree.contains(&report.fingerprint));
    let places = own.map(|report| format!("{}:{}", report.file.display(), report.line)).dedup().collect_vec();
    for place in &places {
        eprintln!("{place}: error: this rule was not decided, and is not one that the Go tree has");
    }
    Ok(if places.is_empty() { Status::Unchecked } else { Status::Unjudged })
}

/// What became of each refutation, by the rule's position.
fn try_on_compiler(work: &Work, reports: &[Report], context: &mut Context) -> anyhow::Result<HashMap<usize, Reach>> {
    let refuted = reports.iter().enumerate().filter_map(|(index, report)| match &report.verdict {
        Verdict::Refuted { counterexample } => Some((report.arch, (index, (&work.rules[index], counterexample)))),
        _ => None,
    });
    let (mut reaches, mut back_ends) = (HashMap::new(), Vec::new());
    let mut pass_over = |rules: Vec<(usize, _)>, reason: String| {
        reaches.extend(rules.into_iter().map(|(index, _)| (index, Reach::Unchecked { reason: reason.clone() })));
    };
    for (arch, rules) in refuted.into_group_map().into_iter().sorted_by_key(|(arch, _)| *arch) {
        let in_tree: HashSet<_> = work.tree.own_rules(arch)?.iter().map(|rule| rule.fingerprint()).collect();
        let (own, foreign) = rules.into_iter().partition(|(index, _)| in_tree.contains(&reports[*index].fingerprint));
        pass_over(foreign, "the Go tree does not have this rule".into());
        match subjects(arch, context) {
            Ok(subjects) => back_ends.push((subjects, own.into_iter().unzip::<_, _, Vec<_>, Vec<_>>())),
            Err(error) => pass_over(own, format!("{error:#}")),
        }
    }
    let found = work.each("back ends tried", &back_ends, |(subjects, (_, refuted))| confirm(subjects, refuted))?;
    reaches.extend(back_ends.into_iter().flat_map(|(_, (indices, _))| indices).zip(found.into_iter().flatten()));
    Ok(reaches)
}

/// The text for one rule. Of a whole tree, only what is new is shown in full.
fn describe(report: &Report, issue: Option<&KnownIssue>, reach: Option<&Reach>, was_named: bool) -> String {
    match (&report.verdict, issue) {
        (Verdict::Refuted { .. }, Some(issue)) if !was_named => {
            let file = report.file.file_name().unwrap_or_default().display();
            let reach = reach.map(|reach| format!(", {reach}")).unwrap_or_default();
            format!("{file}:{}: refuted, known as {}{reach}\n", report.line, issue.id)
        }
        (Verdict::Refuted { .. }, _) => {
            let known = issue.map(|issue| format!("known as {}: {}", issue.id, issue.reason));
            let links = issue.into_iter().flat_map(|issue| issue.upstream.clone());
            let notes = known.into_iter().chain(links).chain(reach.map(|reach| format!("{reach:#}")));
            format!("{report}\n{}\n", notes.map(|note| format!("  {note}\n")).join(""))
        }
        (Verdict::Tested { unproved: Some(_), .. }, _) if was_named => format!("{report}\n"),
        _ => String::new(),
    }
}
