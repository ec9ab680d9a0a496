//! The lists of known issues that are in force.

use super::Context;
use crate::files::{is_case, read_text};
use anyhow::anyhow;
use lockstep_reports::{Issue, KnownIssues};
use std::collections::HashSet;
use std::path::PathBuf;
use walkdir::{DirEntry, WalkDir};

impl Context {
    /// The user's own list of known issues, whether or not it exists yet.
    pub fn known_file(&self) -> PathBuf {
        self.configuration.known.clone().unwrap_or_else(|| self.configuration.corpus().join("known.toml"))
    }

    /// The list that was named; or else the corpus's own, the built-in entries that it does not replace, and the
    /// known refutations.
    pub fn known_issues(&self) -> anyhow::Result<KnownIssues> {
        let (path, is_named) = (self.known_file(), self.configuration.known.is_some());
        let mut own = match is_named || path.exists() {
            true => KnownIssues::parse(&read_text(&path)?, &path.display().to_string())?,
            false => KnownIssues::default(),
        };
        self.attach_cases(&mut own)?;
        let mut built_in = crate::built_in_known_issues();
        built_in.issues.retain(|issue| !is_named && own.issues.iter().all(|other| other.id != issue.id));
        let mut all: KnownIssues = own.issues.into_iter().chain(built_in.issues).collect();
        // A latent rule may fit what a pass did without being at fault, so only those known to go wrong explain a finding.
        for it in
            self.known_rules()?.issues.iter().filter(|it| !is_named && it.status == lockstep_rules::Status::Confirmed)
        {
            all.issues.push(Issue::of_rules(&it.id, &it.reason, it.upstream.first(), &it.rules));
        }
        all.issues.retain(|issue| !self.configuration.fixed.contains(&issue.id));
        Ok(all)
    }

    /// An entry's case is the file of the corpus that has its ID for a name.
    fn attach_cases(&self, own: &mut KnownIssues) -> anyhow::Result<()> {
        let ids: HashSet<String> = own.issues.iter().map(|issue| issue.id.clone()).collect();
        let files = WalkDir::new(self.configuration.corpus()).follow_links(true).sort_by_file_name().into_iter();
        for path in files.filter(|_| !ids.is_empty()).flatten().map(DirEntry::into_path) {
            let Some(id) = path.file_stem().and_then(|stem| ids.get(stem.to_str()?)).filter(|_| is_case(&path)) else {
                continue;
            };
            let cases = lockstep_interp::parse(&read_text(&path)?).into_iter().collect::<Result<Vec<_>, _>>();
            own.attach(id, &cases.map_err(|error| anyhow!("{}:{}: {}", path.display(), error.line, error.message))?);
        }
        Ok(())
    }

    /// The corpus's own list of known refutations, whether or not it exists yet.
    pub fn known_rules_file(&self) -> PathBuf {
        self.configuration.corpus().join("known-rules.toml")
    }

    /// That list, and then the built-in one.
    pub fn known_rules(&self) -> anyhow::Result<lockstep_rules::KnownIssues> {
        let (path, mut known) = (self.known_rules_file(), crate::rules::built_in_known_rules());
        if path.exists() {
            known.issues.splice(..0, lockstep_rules::KnownIssues::parse(&path, &read_text(&path)?)?.issues);
        }
        Ok(known)
    }
}
