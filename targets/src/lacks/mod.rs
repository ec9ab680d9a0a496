//! What each release of a compiler is recorded to lack. Only that makes its refusal of a program `unsupported`.
//!
//! The records are among a compiler's [assets](crate::Assets::lacks), which `scripts/lacking_ops.py` measures. `docs/targets.md` gives their form.

mod facts;

use crate::{Failure, Target, TargetName, version_numbers};
pub use facts::{Facts, facts};
use itertools::Itertools;
use lockstep_ir::Program;

/// The record that a target is held to.
#[derive(Clone)]
pub struct Record {
    target: TargetName,
    /// The compiler and the release that was measured.
    release: String,
    text: &'static str,
}

impl Record {
    /// That of the target's release, or else of the last one before it, or else the oldest.
    pub fn of(target: &dyn Target) -> Record {
        let (release, text) = nearest(target.assets().lacks(), &target.version()).unwrap_or_default();
        Record { target: target.name().into(), release: format!("{} {release}", target.compiler().name), text }
    }

    /// Turns a refusal into `unsupported` if the program has something that the compiler lacks.
    pub fn sort(&self, program: &Program, failure: Failure) -> Failure {
        let Failure::Rejected(message) = &failure else { return failure };
        let lines = self.text.lines().filter_map(|line| conditions(line, message)).collect_vec();
        let (reached, places) = (program.rooted_at(program.entry_index()), self.places());
        let lacking = |mut op: Facts| {
            op.extend(places.clone());
            lines.iter().find_map(|conditions| met(conditions, &op))
        };
        match facts(&reached).find_map(lacking) {
            Some(what) => Failure::Unsupported(format!("{} is recorded to lack {what}: {message}", self.release)),
            None => failure,
        }
    }

    fn places(&self) -> Vec<String> {
        let parts = [("arch", self.target.arch()), ("variant", self.target.variant())];
        parts.iter().filter(|(_, part)| !part.is_empty()).map(|(key, part)| format!("{key}={part}")).collect()
    }
}

/// A build that does not know its version is taken for the newest.
fn nearest<'a, T>(records: impl Iterator<Item = (&'a str, T)>, version: &str) -> Option<(&'a str, T)> {
    let numbers = |version: &str| version_numbers(version).into_iter().take(3).collect_vec();
    let own = numbers(version);
    let mut records = records.sorted_by_key(|(release, _)| numbers(release)).collect_vec();
    let earlier = records.iter().rposition(|(release, _)| own.is_empty() || numbers(release) <= own);
    (!records.is_empty()).then(|| records.swap_remove(earlier.unwrap_or(0)))
}

/// The conditions of a line, if the diagnostic is the line's too.
fn conditions<'a>(line: &'a str, message: &str) -> Option<&'a str> {
    let (conditions, diagnostic) = line.split_once(" -- ").unwrap_or((line, "*"));
    (!conditions.trim().is_empty() && !line.starts_with('#') && fits(diagnostic, message)).then_some(conditions)
}

/// The facts by which one op meets them all.
fn met(conditions: &str, op: &Facts) -> Option<String> {
    let fact = |choices: &str| choices.split('|').find_map(|fact| op.get(fact));
    Some(conditions.split_whitespace().map(fact).collect::<Option<Vec<_>>>()?.into_iter().join(" "))
}

/// Whether a text has the pieces of a pattern in their order. `*` separates them.
fn fits(pattern: &str, text: &str) -> bool {
    pattern.split('*').try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_release_without_a_record_is_held_to_the_last_one_before_it() {
        let chosen = |version| nearest([("0.10.2", ()), ("0.9.0", ()), ("0.12.0", ())].into_iter(), version).unwrap().0;
        let versions =
            ["0.10.2", "0.10.2 (converter 9.9)", "0.11.0.dev20260101", "0.12.0rc1", "1.0", "0.4.1", "unknown"];
        assert_eq!(versions.map(chosen), ["0.10.2", "0.10.2", "0.10.2", "0.12.0", "0.12.0", "0.9.0", "0.12.0"]);
    }

    #[test]
    fn one_op_must_meet_all_conditions_and_the_diagnostic_must_fit() {
        let ops = [["a.conv", "f32", "rank>4"], ["a.add", "i8", "rank>3"]].map(|op| op.map(String::from).into());
        let lacks = |line| {
            let conditions = conditions(line, "at most 4 dimensions, not 5")?;
            ops.iter().find_map(|op| met(conditions, op))
        };
        assert_eq!(lacks("a.add i1|i8").unwrap(), "a.add i8");
        assert_eq!(lacks("a.conv rank>4 -- at most * dimensions").unwrap(), "a.conv rank>4");
        assert_eq!(
            ["a.conv i8", "a.conv rank>4 -- failed to legalize", "# a.add", ""].map(lacks),
            [None, None, None, None]
        );
    }
}
