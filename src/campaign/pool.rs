//! The programs that are kept for the rules they fire, and that later programs are mutants of.

use anyhow::anyhow;
use itertools::Itertools;
use lockstep_interp::Ops;
use lockstep_ir::{Case, Program};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

const BUILT_IN: [(&str, &str); 2] = [
    ("cranelift", include_str!("../../corpora/coverage/cranelift.programs")),
    ("go", include_str!("../../corpora/coverage/go.programs")),
];

/// How many parents are drawn in search of one for the right architecture.
const DRAWS: usize = 6;

/// A rule needs no stored program if more than one in this many fresh programs fires it.
const RARITY: usize = 4000;

/// No program with more ops is stored. Its mutants get smaller, and take its place.
const MAX_STORED_OPS: usize = 12;

/// A program, and where it fires its rules.
pub struct Witness {
    pub program: Program,
    /// The target's full name.
    pub target: String,
    pub mode: usize,
}

/// What is kept for one compiler.
#[derive(Default)]
pub struct Pool {
    /// Those that it began with, and then each that was the smallest for a rule when it came.
    parents: Vec<Arc<Witness>>,
    /// For each rule, the smallest program that is known to fire it.
    smallest: BTreeMap<String, Arc<Witness>>,
    /// For each target, how many programs were not mutants, and how many of those fired each rule.
    fresh: HashMap<String, (usize, HashMap<String, usize>)>,
}

impl Pool {
    pub fn built_in(compiler: &str) -> Pool {
        let text = BUILT_IN.iter().find(|(name, _)| *name == compiler).map_or("", |(_, text)| text);
        Pool::parse(text, compiler).expect("a test reads the built-in corpora")
    }

    /// Reads cases, each with one target, and with its mode in a comment.
    pub fn parse(text: &str, name: &str) -> anyhow::Result<Pool> {
        let witness = |case: lockstep_ir::Result<Case>| {
            let Case { program, mut targets, comments, .. } =
                case.map_err(|error| anyhow!("{name}:{}: {}", error.line, error.message))?;
            let mode = comments.iter().find_map(|comment| comment.strip_prefix("mode ")?.parse().ok());
            Ok(Arc::new(Witness { program, target: targets.pop().unwrap_or_default(), mode: mode.unwrap_or(0) }))
        };
        let parents: anyhow::Result<_> = lockstep_interp::parse(text).into_iter().map(witness).collect();
        Ok(Pool { parents: parents?, ..Pool::default() })
    }

    /// The programs that are the smallest for some rare rule, and those that it began with for targets that were not `traced`.
    pub fn to_text(&self, traced: impl Fn(&str) -> bool) -> String {
        let untraced = self.parents.iter().filter(|witness| !traced(&witness.target));
        let write = |witness: &Arc<Witness>| {
            let (comments, targets) = (vec![format!("mode {}", witness.mode)], vec![witness.target.clone()]);
            Case { comments, targets, program: witness.program.clone(), ..Case::default() }.to_mlir(&Ops)
        };
        let is_common = |rule: &String| {
            self.fresh.values().any(|(all, hits)| hits.get(rule).is_some_and(|&hits| hits > 1 && hits * RARITY > *all))
        };
        let rare = self.smallest.iter().filter(|(rule, it)| !is_common(rule) && it.program.size() <= MAX_STORED_OPS);
        rare.map(|(_, witness)| witness)
            .chain(untraced)
            .unique_by(|witness| Arc::as_ptr(witness))
            .map(write)
            .join("// -----\n")
    }

    /// Notes what each of some programs that are not mutants fires on a target.
    pub fn count(&mut self, target: &str, fired: &[Vec<String>]) {
        let (all, hits) = self.fresh.entry(target.into()).or_default();
        *all += fired.len();
        fired
            .iter()
            .flatten()
            .counts()
            .into_iter()
            .for_each(|(rule, count)| *hits.entry(rule.clone()).or_default() += count);
    }

    /// Notes what a program fires, and tells how many of the rules are new.
    pub fn offer(&mut self, rules: Vec<String>, size: usize, witness: impl FnOnce() -> Arc<Witness>) -> usize {
        let is_better = |rule: &String| self.smallest.get(rule).is_none_or(|best| size < best.program.size());
        let better = rules.into_iter().filter(is_better).collect_vec();
        if better.is_empty() {
            return 0;
        }
        let witness = witness();
        let new =
            better.into_iter().filter(|rule| self.smallest.insert(rule.clone(), witness.clone()).is_none()).count();
        if !self.parents.iter().any(|parent| Arc::ptr_eq(parent, &witness)) {
            self.parents.push(witness);
        }
        new
    }

    /// A program to mutate, mostly one that was kept for the architecture of this target, if there is one target.
    pub fn parent(&self, target: Option<&str>, rng: &mut fastrand::Rng) -> Option<Arc<Witness>> {
        let is_for = |witness: &&Arc<Witness>| {
            target.is_none_or(|target| target.split('/').nth(1) == witness.target.split('/').nth(1))
        };
        (0..DRAWS).filter_map(|_| rng.choice(&self.parents)).find_or_last(is_for).cloned()
    }

    /// The programs that it began with, by target.
    pub fn by_target(&self) -> HashMap<String, Vec<Arc<Witness>>> {
        self.parents.iter().cloned().into_group_map_by(|witness| witness.target.clone())
    }
}
