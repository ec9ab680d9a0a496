//! The lists of known issues that are in force.

use super::Context;
use crate::files::read_text;
use lockstep_reports::{Issue, KnownIssues};
use std::path::PathBuf;

impl Context {
    /// The user's own list of known issues, whether or not it exists yet.
    pub fn known_file(&self) -> PathBuf {
        self.configuration.known.clone().unwrap_or_else(|| self.configuration.corpus().join("known.toml"))
    }

    /// The list that was named; or else the corpus's own, the built-in entries that it does not replace, and the
    /// known refutations.
    pub fn known_issues(&self) -> anyhow::Result<KnownIssues> {
        let (path, is_named) = (self.known_file(), self.configuration.known.is_some());
        let own = match is_named || path.exists() {
            true => KnownIssues::parse(&read_text(&path)?, &path.display().to_string())?,
            false => KnownIssues::default(),
        };
        let mut built_in = crate::built_in_known_issues();
        built_in.issues.retain(|issue| !is_named && own.issues.iter().all(|other| other.id != issue.id));
        let mut all: KnownIssues = [own, built_in].into_iter().collect();
        // A latent rule may fit what a pass did without being at fault, so only those known to go wrong explain a finding.
        for it in
            self.known_rules()?.issues.iter().filter(|it| !is_named && it.status == lockstep_rules::Status::Confirmed)
        {
            all.issues.push(Issue::of_rules(&it.id, &it.reason, it.upstream.first(), &it.rules));
        }
        all.issues.retain(|issue| !self.configuration.fixed.contains(&issue.id));
        Ok(all)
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
