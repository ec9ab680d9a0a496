//! What a check through `opt -O2` and `llc -O2` costs, and how much of that is Lockstep's own. Needs `lockstep setup llvm`.

use itertools::Itertools;
use lockstep::compare::compare;
use lockstep::selection::Selector;
use lockstep::{Isolation, vocabulary};
use lockstep_generate::{STEPS, Sample};
use lockstep_judge::Trial;
use lockstep_targets::Sessions;

/// That of the executable.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BATCHES: usize = 4;

/// Those of this process, and those of its children that have ended. Linux counts them in hundredths.
fn cpu_seconds() -> anyhow::Result<[f64; 2]> {
    let status = std::fs::read_to_string("/proc/self/stat")?;
    let ticks: Vec<f64> = status.split(' ').skip(13).take(4).map(str::parse).try_collect()?;
    Ok([ticks[0] + ticks[1], ticks[2] + ticks[3]].map(|it| it / 100.0))
}

fn main() -> anyhow::Result<()> {
    let entry = Selector::new(lockstep::targets(&Default::default())).matching("llvm/x86_64")?.remove(0);
    let (target, size) = (&*entry.target, entry.compiler().batch);
    let vocabulary = vocabulary::scalar(target);
    let modes = target.modes().iter().positions(|mode| mode.starts_with("opt -O2 | llc -O2")).collect_vec();
    let check = |samples: Vec<Sample>| {
        let trials =
            samples.into_iter().filter_map(|it| Trial::new(it.program, it.inputs, target.contract(0), STEPS).ok());
        let trials = trials.collect_vec();
        let runs = trials.iter().zip(modes.iter().copied().cycle()).collect_vec();
        let comparisons = compare(&mut Sessions::new(&Isolation::None), target, &runs)?;
        anyhow::Ok(comparisons.iter().filter(|it| it.actual.is_ok()).count())
    };
    let sample = |seed| Sample::from_seed(&vocabulary, seed);
    // The first check also probes the builtins.
    check(vec![sample(0)])?;
    for (kind, max_ops) in [("programs", usize::MAX), ("programs of at most 20 ops", 20)] {
        let seeds = (0..).filter(|&seed| sample(seed).program.size() <= max_ops).take(BATCHES * size).collect_vec();
        let before = cpu_seconds()?;
        let batches = seeds.chunks(size).map(|seeds| check(seeds.iter().copied().map(sample).collect()));
        let programs: usize = batches.sum::<anyhow::Result<_>>()?;
        let after = cpu_seconds()?;
        let [own, theirs] = [0, 1].map(|at| after[at] - before[at]);
        let (rate, share) = (programs as f64 / (own + theirs), 100.0 * theirs / (own + theirs));
        println!("{programs} {kind}, {rate:.0} for each CPU second, with {share:.0}% of it in LLVM and its output");
    }
    Ok(())
}
