//! Finds the first release on which a case fails, and the first that fixes it.

mod search;

use crate::check::ONE_ELEMENT;
use crate::files::read_text;
use crate::records::{Conclusion, Record};
use crate::{Check, Configuration, Event, Events, RunOptions, Status, Workspace, locked};
use anyhow::{Context, anyhow, bail, ensure};
use itertools::Itertools;
use lockstep_judge::Verdict;
use lockstep_targets::stop::{self, Stopped};
use lockstep_targets::{Component, Installer, is_release};
pub use search::{Outcome, Stretch};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// `lockstep bisect`.
#[derive(Clone, Debug, Default)]
pub struct Bisect {
    /// A case that fails on some release.
    pub file: PathBuf,
    /// Versions or paths of toolchains, or targets that the user has defined, oldest first. Without any, all that can be installed are searched.
    pub releases: Vec<String>,
    /// How many threads.
    pub jobs: Option<NonZeroUsize>,
}

/// What one release did.
pub struct Tested<'a> {
    /// Its name.
    pub release: &'a str,
    /// Whether it fails.
    pub outcome: Outcome,
    /// The record that decides that.
    pub record: Record,
}

/// What the search came to.
pub struct Bisected {
    /// The releases that were searched.
    pub releases: Vec<String>,
    /// Those of them that fail, if any does.
    pub stretch: Option<Stretch>,
    /// How many could be tested.
    pub tested: usize,
}

impl Bisect {
    /// Runs the search, and tells of each release.
    pub fn run(
        &self,
        workspace: &Workspace,
        events: Events,
        tell: &mut dyn FnMut(Tested) -> anyhow::Result<()>,
    ) -> anyhow::Result<Bisected> {
        let text = read_text(&self.file)?;
        let compiler = self.compiler(workspace, &text)?;
        let owner = workspace.by_backend().find(|(_, targets)| targets.iter().any(|it| it.compiler().name == compiler));
        let installer = owner.and_then(|(backend, _)| backend.installer());
        let part = installer.and_then(|it| it.component(compiler)).filter(|part| self.lies_in(part, workspace, events));
        let series = part.map_or(compiler, |part| part.name);
        let releases = match installer {
            Some(installer) if self.releases.is_empty() => installer.releases(series)?,
            _ => self.releases.clone(),
        };
        ensure!(!releases.is_empty(), "define a target for each release of {compiler}, and name those, oldest first");
        for release in &releases {
            match installer.map(|installer| installer.option().noun) {
                Some(noun) => {
                    ensure!(Path::new(release).exists() || is_release(release), "there is no {noun} at {release}")
                }
                None => _ = workspace.selector.matching(release)?,
            }
        }

        // A finding's case says which release it was seen on.
        let words = text.split([' ', ',', '\r', '\n']).map(|word| word.trim_end_matches('.')).collect_vec();
        let likely = releases.iter().positions(|release| words.contains(&release.as_str())).collect_vec();
        let prefix = part.map(|part| format!("{} ", part.role)).unwrap_or_default();
        let names = releases.iter().map(|release| format!("{prefix}{release}")).collect_vec();
        let (mut tested, mut symptom) = (0, None);
        let stretch = search::bisect(releases.len(), &likely, |at| {
            let own = set_up(workspace, installer, series, &releases[at], events);
            let (outcome, record) = match own.and_then(|own| self.test(&own, events)) {
                _ if stop::is_interrupted() => bail!(Stopped),
                // A crash says nothing about a wrong result, nor the other way round.
                Ok((Outcome::Bad, record)) if *symptom.get_or_insert(has_result(&record)) != has_result(&record) => {
                    (Outcome::Skipped, Record::default().saying(format!("it fails in another way: {}", record.verdict)))
                }
                Ok(result) => result,
                Err(error) => (Outcome::Skipped, Record::default().saying(format!("{error:#}"))),
            };
            tested += usize::from(outcome != Outcome::Skipped);
            tell(Tested { release: &names[at], outcome, record }).map(|()| outcome)
        })?;
        Ok(Bisected { releases: names, stretch, tested })
    }

    /// Whether the fault is in that part today. If so, every release of the rest would fail, and none would be to blame.
    /// Releases that the user has named are those of the compiler.
    fn lies_in(&self, part: &Component, workspace: &Workspace, events: Events) -> bool {
        let is_blamed = |record: Record| {
            let source = record.evidence.message.as_deref().and_then(|message| Some(message.split_once(':')?.0));
            record.blame.as_ref().map(|blame| blame.pass.as_str()).or(source) == Some(part.role)
        };
        self.releases.is_empty()
            && self.test(workspace, events).is_ok_and(|(outcome, record)| outcome == Outcome::Bad && is_blamed(record))
    }

    /// That of the case.
    fn compiler(&self, workspace: &Workspace, text: &str) -> anyhow::Result<&'static str> {
        let file = self.file.display();
        let cases: Vec<_> = workspace
            .parse(&self.file, text)
            .into_iter()
            .try_collect()
            .map_err(|it| anyhow!("{file}:{}: {}", it.line, it.message))?;
        let first = cases.first().with_context(|| format!("{file}: there is no function in this file"))?;
        let patterns = workspace.patterns(&first.targets);
        ensure!(!patterns.is_empty(), "{file} has no TARGET line; name a target with -t");
        Ok(workspace.selector.named(patterns)?[0].compiler().name)
    }

    /// Runs the case on one release. It is good only if each function was judged on each target, and the error says why not.
    fn test(&self, own: &Workspace, events: Events) -> anyhow::Result<(Outcome, Record)> {
        let options = RunOptions { jobs: self.jobs, ..RunOptions::default() };
        let check = Check { paths: vec![self.file.clone()], min_judged: ONE_ELEMENT, options, ..Check::default() };
        let records = Mutex::new(Vec::new());
        let finished = check.run(own, &|event| match event {
            Event::Judged(record) if record.verdict == Conclusion::Fail => {
                bail!("the reference does not allow what EXPECT says")
            }
            Event::Judged(record) => {
                locked(&records).push(record.clone());
                Ok(())
            }
            Event::Refused(record) => bail!("{}", record.evidence.message.as_deref().unwrap_or_default()),
            Event::Total(_) => Ok(()),
            other => events(other),
        })?;
        let records = std::mem::take(&mut *locked(&records));
        let decisive = records.into_iter().max_by_key(|record| record.verdict.is_wrong()).unwrap_or_default();
        match finished.exit.status {
            _ if decisive.verdict.is_wrong() => Ok((Outcome::Bad, decisive)),
            Status::Clean => Ok((Outcome::Good, decisive)),
            _ => bail!("{}", finished.exit.errors.first().map_or("nothing was checked", String::as_str)),
        }
    }
}

fn has_result(failure: &Record) -> bool {
    matches!(failure.verdict, Conclusion::Compared(Verdict::Mismatch | Verdict::Inaccurate))
}

/// The workspace in which a release is tested. That of a compiler without an installer is a target that the user has defined.
fn set_up(
    workspace: &Workspace,
    installer: Option<&dyn Installer>,
    compiler: &str,
    release: &str,
    events: Events,
) -> anyhow::Result<Workspace> {
    let mut configuration = Configuration { baseline: None, ..workspace.configuration.clone() };
    if let Some(installer) = installer {
        let toolchain = installer.resolve(compiler, release, &|text| _ = events(Event::Step(text)))?;
        configuration.toolchains = [(installer.option().name.into(), toolchain)].into();
    }
    let mut own = Workspace::new(workspace.backends, configuration, workspace.isolation.clone())?;
    own.requested = if installer.is_some() { workspace.requested.clone() } else { vec![release.into()] };
    Ok(own)
}
