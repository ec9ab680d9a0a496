//! A whole target, for the 64-bit arithmetic of `bash`. `docs/extending.md` explains it.

use anyhow::ensure;
use itertools::Itertools;
use lockstep::campaign::Campaign;
use lockstep_interp::contract;
use lockstep_ir::{Column, Element, Literal, Op, Outcome, Program, Results, Table, Type, Value};
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Compiler, Execution, Failure, Isolation, Job, Reproducer, Session, Target};
use std::process::Command;
use std::sync::atomic::AtomicBool;

static BASH: Compiler = Compiler {
    name: "bash",
    // Its manual promises C's operators on integers that wrap, and nothing about long shifts.
    contract: &contract::MLIR,
    dialects: &[],
    batch: 20,
    candidates: 8,
    shares_programs: true,
    is_linked_in: false,
};

const OPERATORS: [(&str, &str); 8] = [
    ("arith.addi", "+"),
    ("arith.subi", "-"),
    ("arith.muli", "*"),
    ("arith.andi", "&"),
    ("arith.ori", "|"),
    ("arith.xori", "^"),
    ("arith.shli", "<<"),
    ("arith.shrsi", ">>"),
];

struct Bash;

impl Target for Bash {
    fn name(&self) -> &str {
        "bash/host/plain"
    }

    fn compiler(&self) -> &'static Compiler {
        &BASH
    }

    fn modes(&self) -> Vec<String> {
        vec!["as written".into()]
    }

    fn can_express(&self, program: &Program) -> bool {
        function(program).is_some()
    }

    fn start(&self) -> anyhow::Result<Box<dyn Session>> {
        which::which("bash")?;
        Ok(Box::new(Bash))
    }

    fn version(&self) -> String {
        let output = Command::new("bash").args(["-c", "printf $BASH_VERSION"]).output();
        output.map(|output| String::from_utf8_lossy(&output.stdout).into()).unwrap_or_default()
    }

    fn reproducer(&self, job: Job, expected: Option<&Outcome>) -> Option<Reproducer> {
        let wanted = if let Some(Outcome::Values(values)) = expected { numbers(values) } else { return None };
        let text = format!("{}\ntest \"$(f {})\" = '{wanted}'\n", function(job.program)?, numbers(&job.inputs.row(0)));
        Some(Reproducer { file_name: "case.sh".into(), text, command: "bash case.sh".into() })
    }
}

impl Session for Bash {
    fn run(&mut self, jobs: &[Job]) -> anyhow::Result<Vec<Execution>> {
        jobs.iter().map(execute).collect()
    }
}

fn execute(job: &Job) -> anyhow::Result<Execution> {
    let Some(function) = function(job.program) else {
        return Ok(Err(Failure::Unsupported("not straight-line arithmetic on i64".into())));
    };
    let (rows, script) = (job.inputs.rows, tempfile::NamedTempFile::new()?);
    let calls = (0..rows).map(|row| format!("f {}\n", numbers(&job.inputs.row(row)))).join("");
    std::fs::write(&script, format!("{function}\n{calls}"))?;
    let output = Command::new("bash").arg(script.path()).output()?;

    let (types, printed) = (&job.program.entry().results, String::from_utf8_lossy(&output.stdout));
    let printed: Vec<i64> = printed.split_whitespace().filter_map(|number| number.parse().ok()).collect();
    if printed.len() != rows * types.len() {
        return Ok(Err(Failure::Crash(String::from_utf8_lossy(&output.stderr).into())));
    }
    let column = |(at, ty)| Column::new(ty, printed.chunks(types.len()).map(|row: &[i64]| row[at] as u128));
    let values = Table { rows, columns: types.iter().enumerate().map(column).collect() };
    Ok(Ok(Results { values, traps: vec![None; rows] }))
}

/// The program as a function `f` that prints its results, if `bash` can say it.
fn function(program: &Program) -> Option<String> {
    let entry = program.entry();
    if entry.types.iter().any(|ty| *ty != Type::int(64)) {
        return None;
    }
    let parameters = entry.body.arguments.iter().zip(1..).map(|(it, at)| format!("{}=${{{at}}}", variable(it)));
    let statements: Vec<_> = entry.body.statements().iter().map(statement).collect::<Option<_>>()?;
    let echo = format!("echo {}", entry.body.yielded().iter().map(|it| format!("${}", variable(it))).join(" "));
    Some(format!("f() {{\n  {}\n}}", parameters.chain(statements).chain([echo]).join("\n  ")))
}

fn statement(op: &Op) -> Option<String> {
    let expression = match op.as_constant() {
        Some(constant) => numbers(std::slice::from_ref(constant)),
        None => op.operands.iter().map(variable).join(OPERATORS.iter().find(|(name, _)| op.name == *name)?.1),
    };
    Some(format!("{}=$(({expression}))", variable(&op.results[0])))
}

fn variable(value: &Value) -> String {
    format!("v{}", value.index())
}

fn numbers(literals: &[Literal]) -> String {
    literals.iter().map(|literal| Element::Int(64).integer(literal.to_words().get(0))).join(" ")
}

fn main() -> anyhow::Result<()> {
    let campaign = Campaign {
        targets: &[Entry::new(Bash, true)],
        known: &lockstep::built_in_known_issues(),
        seed: 1,
        programs: Some(200),
        deadline: None,
        interrupted: &AtomicBool::new(false),
        rule_directed: false,
        steering: None,
        jobs: 2,
        isolation: Isolation::None,
    };
    let (summary, findings) = campaign.run(&mut |_| Ok(()))?;
    println!("{} results of {} programs were compared", summary.checks, summary.programs);
    ensure!(findings.is_empty(), "{}", findings.iter().format("\n"));
    ensure!(summary.checks > 0, "nothing was checked");
    Ok(())
}
