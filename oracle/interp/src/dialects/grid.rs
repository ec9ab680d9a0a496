//! Simulated processes, for collective ops.
//!
//! Processes run one after another. One that needs a value which another has yet to send is dropped, and is run again
//! from its start later, when it finds the value waiting.

use super::Call;
use crate::machine::{Machine, Slot};
use crate::tensor::{Result, Stop, Tensor, each, require};
use lockstep_ir::{Attribute, Op, Program};
use rustc_hash::FxHashMap;

/// How many processes may be simulated.
pub const MAX_PROCESSES: usize = 1024;

/// Who takes part in an exchange, and a key that tells it from their others.
pub type Meeting = (Vec<usize>, i64);

pub struct Grid {
    pub replicas: usize,
    pub partitions: usize,
    /// The running process: its replica times `partitions`, plus its partition.
    pub process: usize,
    /// What each process brought to each meeting, in order.
    sent: FxHashMap<(Meeting, usize), Vec<Vec<Slot>>>,
    sent_count: usize,
    /// How many times the running process has been to each meeting.
    visits: FxHashMap<Meeting, usize>,
}

impl Grid {
    pub fn new(replicas: usize, partitions: usize) -> Grid {
        Grid {
            replicas,
            partitions,
            process: 0,
            sent: FxHashMap::default(),
            sent_count: 0,
            visits: FxHashMap::default(),
        }
    }

    /// How many times the running process has been to a meeting before this one.
    fn visit(&mut self, meeting: &Meeting) -> usize {
        *self.visits.entry(meeting.clone()).and_modify(|visits| *visits += 1).or_default()
    }

    /// Leaves values at a meeting without waiting, and tells which visit this is.
    pub fn send(&mut self, meeting: &Meeting, own: Vec<Slot>) -> usize {
        let visit = self.visit(meeting);
        let sent = self.sent.entry((meeting.clone(), self.process)).or_default();
        if sent.len() == visit {
            sent.push(own);
            self.sent_count += 1;
        }
        visit
    }

    /// Takes the next values that some process leaves at a meeting.
    pub fn receive(&mut self, meeting: &Meeting) -> Result<Vec<Slot>> {
        // Receiving is counted apart from sending, since one process may do both.
        let visit = self.visit(&(meeting.0.clone(), !meeting.1));
        let from = |sender| self.sent.get(&(meeting.clone(), sender))?.get(visit).cloned();
        (0..self.replicas * self.partitions).find_map(from).ok_or(Stop::Waiting)
    }

    fn exchange(&mut self, meeting: Meeting, own: Vec<Slot>) -> Result<Vec<Vec<Slot>>> {
        let visit = self.send(&meeting, own);
        let from =
            |&member: &usize| self.sent.get(&(meeting.clone(), member)).and_then(|sent| sent.get(visit)).cloned();
        meeting.0.iter().map(from).collect::<Option<_>>().ok_or(Stop::Waiting)
    }
}

impl Machine<'_> {
    /// Runs every process of a new grid to its end, and gives the results of each.
    pub fn launch(
        &mut self,
        grid: Grid,
        mut run: impl FnMut(&mut Self, usize) -> Result<Vec<Slot>>,
    ) -> Result<Vec<Vec<Slot>>> {
        let count = grid.replicas.saturating_mul(grid.partitions);
        require!((1..=MAX_PROCESSES).contains(&count), "1 to {MAX_PROCESSES} processes, not {count}");
        let (outer, mut results) = (std::mem::replace(&mut self.grid, grid), vec![None; count]);
        while results.iter().any(Option::is_none) {
            let before = self.grid.sent_count;
            for (process, result) in results.iter_mut().enumerate().filter(|(_, result)| result.is_none()) {
                (self.grid.process, self.grid.visits) = (process, FxHashMap::default());
                let variables = self.variables.clone();
                match run(self, process) {
                    Err(_) if self.resume_waiting() => self.variables = variables,
                    outcome => *result = Some(outcome?),
                }
            }
            require!(
                self.grid.sent_count > before || results.iter().all(Option::is_some),
                "processes that all reach each collective op"
            );
        }
        self.grid = outer;
        Ok(results.into_iter().flatten().collect())
    }
}

impl Call<'_, '_, '_> {
    /// The running process, and how many replicas and partitions there are.
    pub fn place(&self) -> Result<[usize; 3]> {
        self.with_machine(|machine, _| Ok([machine.grid.process, machine.grid.replicas, machine.grid.partitions]))
    }

    /// Sends tensors to every member of a group, and gives for each of them what every member sent.
    pub fn exchange(&self, group: &[usize], key: i64, own: &[Tensor]) -> Result<Vec<Vec<Tensor>>> {
        let slots = own.iter().cloned().map(Slot::from).collect();
        let all = self.with_machine(|machine, _| machine.grid.exchange((group.to_vec(), key), slots))?;
        require!(all.iter().all(|sent| sent.len() == own.len()), "as many operands in every process");
        each(0..own.len(), |at| each(&all, |sent| sent[at].tensor(&self.mode)))
    }
}

/// How many replicas a program runs on: what its module says, or else as many as its collective ops mention.
pub fn replicas(program: &Program) -> usize {
    // Most ops of most programs have nothing that could speak of replicas, and one pass sets them aside.
    let may_matter = |op: &&Op| !op.attributes.0.is_empty() || !op.regions.is_empty() || op.name.starts_with("tf.");
    let functions = program.functions.iter().map(|function| function.body.walk().filter(may_matter).collect());
    let functions: Vec<Vec<_>> = functions.collect();
    if functions.iter().flatten().any(|op| matches!(&*op.name, "interpreter.run_parallel" | "tf_device.replicate")) {
        return 1;
    }
    let greatest = |attribute: &Attribute| attribute.to_integers()?.into_iter().max();
    let mentioned = functions.iter().flat_map(|ops| {
        let constants: FxHashMap<_, _> =
            ops.iter().filter_map(|op| Some((*op.results.first()?, op.attributes.get("value")?))).collect();
        ops.iter().filter_map(move |op| {
            let second = || greatest(constants.get(op.operands.get(1)?)?);
            match &*op.name {
                "tf.XlaAllReduce"
                | "tf.XlaReduceScatter"
                | "tf.CrossReplicaSum"
                | "tf.AllToAll"
                | "tf.CollectivePermute" => second()?.checked_add(1),
                "tf.CollectiveAssignGroupV2" => greatest(constants.get(op.operands.first()?)?)?.checked_add(1),
                "tf.CollectiveReduceV2" | "tf.CollectiveGatherV2" => second(),
                "tf.CollectiveReduce" | "tf.CollectiveGather" => greatest(op.attributes.get("group_size")?),
                _ => greatest(op.attributes.get("replica_groups").or(op.attributes.get("source_target_pairs"))?)?
                    .checked_add(1),
            }
        })
    });
    let declared = program.attributes.get("mhlo.num_replicas").and_then(greatest);
    declared.or(mentioned.max()).unwrap_or(1).clamp(1, MAX_PROCESSES as i64) as usize
}
