//! The two benchmarks of the judge, which are always quoted together.
//!
//! A judge is unsound if it flags a legal result, and blind if it passes a wrong one. Either is easy to cure by making the
//! other worse. So each program is run by a random legal compiler, and again with each [`Fault`] planted in one op.

// Each group of modules imports only from the groups above it.
mod compiler;
mod networks;

mod run;
mod suites;

mod sharpness;
mod soundness;

mod report;

use fastrand::Rng;
use lockstep_generate::Sample;
use lockstep_judge::Trial;
use rayon::prelude::*;
pub use report::{Fate, Report, Score};
pub use sharpness::Fault;
use sharpness::Site;
pub use soundness::compile;
use suites::{Suite, suites};

const SMALL_ROWS: usize = 2;

/// What to measure. The same settings give the same report.
#[derive(Clone, Debug, clap::Args)]
pub struct Benchmarks {
    /// How many programs to ask the generator for, in all suites together
    #[arg(long, default_value_t = 10_000)]
    pub programs: usize,
    /// Decides the programs, the compilers and the faults
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Runs only the share of the suites whose names contain this
    #[arg(long, default_value = "", hide_default_value = true)]
    pub only: String,
    /// Plants faults in one program of so many
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    pub plant_every: u32,
    /// Keeps every axis short and takes two rows of each program's inputs, which is many times faster
    #[arg(long)]
    pub small: bool,
    /// Adds a reduced case to the note on each false alarm
    #[arg(long)]
    pub reduce: bool,
    /// Runs only the program at this position of each suite, as a note names it, and adds it to the notes
    #[arg(long)]
    pub position: Option<usize>,
}

impl Benchmarks {
    /// Runs both, on Rayon's threads.
    pub fn run(&self) -> Report {
        let measure = |suite: &Suite| {
            let positions = (0..(self.programs * suite.permille).div_ceil(1000)).into_par_iter();
            let positions = positions.filter(|&position| self.position.is_none_or(|chosen| chosen == position));
            let scores = positions.filter_map(|position| self.measure(suite, position));
            (suite.name.clone(), scores.reduce(Score::default, Score::merge))
        };
        let is_chosen = |suite: &Suite| suite.permille > 0 && suite.name.contains(&self.only);
        Report(suites(self.seed, self.small).into_iter().filter(is_chosen).map(|suite| measure(&suite)).collect())
    }

    /// `None` if the op at this position of a sweep does not have its type.
    fn measure(&self, suite: &Suite, position: usize) -> Option<Score> {
        let mix = |seed: u64, more: u64| Rng::with_seed(seed ^ more).u64(..);
        let seed = suite.name.bytes().map(u64::from).chain([position as u64]).fold(mix(self.seed, 0), mix);
        let rng = &mut Rng::with_seed(seed);
        let Sample { program, inputs } = (suite.source)(position, rng.u64(..))?;
        let inputs = if self.small { inputs.select(&rng.choose_multiple(0..inputs.rows, SMALL_ROWS)) } else { inputs };
        let steps = run::steps(&program);
        let trial = Trial::new(program, inputs, suite.contract, steps).ok()?;
        let mut score = self.soundness(&trial, rng.u64(..));
        if position.is_multiple_of(self.plant_every as usize) {
            score = score.merge(sharpness(&trial, suite.is_sweep, rng));
        }
        if self.position.is_some() {
            score.notes.push(format!("the program:\n{}", soundness::case(&trial, &trial.expected, Vec::new())));
        }
        score.notes.iter_mut().for_each(|note| *note = format!("{} {position}: {note}", suite.name));
        Some(score)
    }

    fn soundness(&self, trial: &Trial, seed: u64) -> Score {
        let Some(results) = compile(trial, seed) else { return Score { unfinished: 1, ..Score::default() } };
        let judgement = trial.judge(&results);
        let elements = judgement.tally.elements;
        let mut notes = Vec::new();
        if judgement.verdict.is_finding() {
            let case = self.reduce.then(|| soundness::reduced_case(trial, seed)).flatten().unwrap_or_default();
            let tier = judgement.tally.sharpness.tier;
            notes.push(format!("false alarm: {} by {tier:?}\n{case}", judgement.verdict).trim_end().into());
        } else if elements.unjudged > 0 {
            notes.push(format!("too wide: {}", Trial::explain([trial], judgement.tally).unwrap_or_default()));
        }
        Score {
            programs: 1,
            differing: (results != trial.expected).into(),
            false_alarms: judgement.verdict.is_finding().into(),
            elements,
            notes,
            ..Score::default()
        }
    }
}

fn sharpness(trial: &Trial, is_one_op: bool, rng: &mut Rng) -> Score {
    let mut score = Score::default();
    let Some(site) = Site::choose(trial, is_one_op, rng) else { return score };
    for fault in Fault::GROSS.into_iter().chain(Fault::FINE) {
        let Some(results) = site.plant(fault) else { continue };
        // Most faults show on the first row, and every wrong row is costly to judge.
        let shows_at_once = trial.first_wrong(0, &results.outcome(0)).is_some();
        let fate = if shows_at_once { Fate::Caught } else { Fate::of(&trial.judge(&results)) };
        score.faults.insert((fault, fate), 1);
        if fate != Fate::Caught {
            score.notes.push(format!("missed: {fault:?} in {}, {fate:?}", site.describe()));
        }
    }
    score
}
