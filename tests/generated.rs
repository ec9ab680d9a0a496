//! The files that scripts write must not fall behind what they are written from.

mod common;

use common::{goroot, in_repository};
use itertools::Itertools;
use lockstep::vocabulary;
use lockstep_interp::Rewrite;
use lockstep_interp::contract::{self, Contract, Grant, Ground, LongShift, NanBits, Settled};
use lockstep_ir::Table;
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Job, version_numbers};
use std::collections::{BTreeSet, HashSet};

fn compilers() -> Vec<Entry> {
    let all = common::targets_with(&[("goroot", goroot().into())], "*");
    all.into_iter().unique_by(|entry| entry.compiler().name).collect()
}

#[test]
fn the_page_of_findings_has_each_known_issue_with_its_link() {
    let page = std::fs::read_to_string(in_repository("docs/findings.md")).unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| [") && line.contains("](../corpora/"));
    let rows = rows.map(|row| (&row[3..row.find(']').unwrap()], row)).collect_vec();
    let issues = lockstep::built_in_known_issues().issues.into_iter().unique_by(|issue| issue.id.clone()).collect_vec();
    let listed: BTreeSet<_> = rows.iter().map(|(id, _)| *id).collect();
    let known: BTreeSet<_> = issues.iter().map(|issue| &*issue.id).collect();
    assert_eq!(listed.symmetric_difference(&known).collect_vec(), [&""; 0], "run scripts/list_findings.py");
    for issue in &issues {
        let (_, row) = rows.iter().find(|(id, _)| *id == issue.id).unwrap();
        let has_no_link = || row.ends_with("| no report found |") || row.ends_with("| not searched |");
        assert!(issue.link.as_ref().map_or_else(has_no_link, |link| row.contains(link)), "{row}");
        if let [_, _, _, _, _, got, want, _, _] = row.split(" | ").collect_vec()[..] {
            assert_ne!(got, want, "{}", issue.id);
        }
    }
}

#[test]
fn a_compiler_with_records_of_lacks_has_one_for_the_release_that_is_tested() {
    for entry in compilers() {
        let version = version_numbers(&entry.target.version());
        let releases = entry.target.assets().lacks().map(|(release, _)| version_numbers(release)).collect_vec();
        let is_current = releases.iter().any(|release| version.starts_with(release));
        assert!(is_current || releases.is_empty(), "{}: run scripts/lacking_ops.py", entry.name);
    }
}

#[test]
fn each_barren_pair_is_one_that_could_be_generated() {
    for entry in compilers() {
        let vocabularies = vocabulary::complete(&*entry.target);
        let pairs: HashSet<_> =
            vocabularies.iter().flat_map(|it| it.pairs()).map(|(op, ty)| (op, ty.to_string())).collect();
        let lines = entry.target.assets().barren().lines().filter_map(|line| line.split_once(' '));
        for (op, types) in lines.filter(|(op, _)| op.contains('.')) {
            let is_generated = |ty: &str| pairs.iter().any(|pair| pair.0 == op && (ty == "*" || pair.1 == ty));
            assert!(types.split(' ').all(is_generated), "{} {op}: run scripts/barren_ops.py", entry.name);
        }
    }
}

#[test]
fn each_seed_is_a_program_that_its_compiler_takes() {
    for entry in compilers() {
        let seeds = lockstep::files::parse_cases("seeds".as_ref(), entry.target.assets().seeds()).unwrap();
        assert!(seeds.iter().all(|seed| entry.target.can_express(&seed.program)), "{}", entry.name);
        // Tracing a compiler that is not linked in would first have to build it.
        if entry.compiler().is_linked_in && !seeds.is_empty() {
            let inputs = &Table { rows: 0, columns: Vec::new() };
            let own = seeds.iter().filter(|seed| seed.targets == [&*entry.name]);
            let jobs = own.map(|seed| Job { program: &seed.program, inputs, mode: 0 }).collect_vec();
            let fired = entry.target.rules_fired(&jobs).unwrap();
            assert!(!fired.is_empty() && fired.iter().all(|rules| !rules.is_empty()), "{}", entry.name);
        }
    }
}

/// The text of `docs/contracts.md`.
fn page_of_contracts() -> String {
    let all = common::targets_with(&[("goroot", goroot().into())], "*");
    let used = all.iter().flat_map(|entry| (0..entry.target.modes().len()).map(|mode| entry.target.contract(mode)));
    let contracts = [&contract::MLIR]
        .into_iter()
        .chain(used)
        .chain([&lockstep_c::CONTRACT])
        .unique_by(|contract| contract.name)
        .collect_vec();
    let settled = |settled, natural| match settled {
        Settled::Trap => "traps",
        Settled::Natural => natural,
        Settled::Open => "open",
        Settled::Poison => "poison",
        Settled::Undefined => "undefined",
    };
    let targets = |contract: &Contract| {
        let has_it = |entry: &&Entry| entry.target.contract(0).name == contract.name;
        let pattern = |entry: &Entry| match all
            .iter()
            .filter(|it| it.compiler().name == entry.compiler().name)
            .all(|it| has_it(&it))
        {
            true => format!("`{}`", entry.compiler().name),
            false => format!("`{}`", entry.name),
        };
        let otherwise =
            if contract.name == "c" { "A compiler of C in `lockstep.toml`" } else { "A case that names none" };
        all.iter().filter(has_it).map(pattern).unique().pad_using(1, |_| otherwise.into()).join(", ")
    };
    let row = |contract: &&Contract| {
        let cells = [
            settled(contract.division_by_zero, "0"),
            settled(contract.division_overflow, "wraps"),
            match contract.long_shift {
                LongShift::Wraps => "the count wraps",
                LongShift::Empties => "all bits go",
                LongShift::Open => "open",
                LongShift::Poison => "poison",
            },
            settled(contract.float_to_int, "saturates"),
            match contract.nan_bits {
                NanBits::Free => "no op",
                NanBits::KeptByCopies => "copies of 32 bits or more",
                NanBits::Kept => "copies and changes of sign",
            },
        ];
        format!("| `{}` | {} | {} |\n", contract.name, targets(contract), cells.join(" | "))
    };
    let section = |(_, alike): (_, Vec<&&Contract>)| {
        let grant = |Grant { liberty, ground }: &Grant| match ground {
            Ground::Source(document) => format!("| `{}` | {document} |\n", liberty.name()),
            Ground::Policy(reason) => format!("| `{}` | Our policy. {reason} |\n", liberty.name()),
        };
        let names = alike.iter().map(|contract| format!("`{}`", contract.name)).join(" and ");
        format!(
            "\n### {names}\n\n| Liberty | Ground |\n|---|---|\n{}",
            alike[0].all_grants().iter().map(grant).join("")
        )
    };
    let alike =
        contracts.iter().map(|it| (it.grants, contracts.iter().filter(|other| other.grants == it.grants).collect()));
    let rewrite = |rewrite: &Rewrite| format!("| `{}` | {} |\n", rewrite.liberty.name(), rewrite.example);
    format!(
        include_str!("contracts.md"),
        cases = contracts.iter().map(row).join(""),
        liberties = alike.unique_by(|(_, alike): &(_, Vec<&&Contract>)| alike[0].name).map(section).join(""),
        rewrites = Rewrite::ALL.iter().map(rewrite).join(""),
    )
}

#[test]
fn the_page_of_contracts_is_up_to_date() {
    let path = in_repository("docs/contracts.md");
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, page_of_contracts()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page_of_contracts(), "run this test with UPDATE=1");
}

#[test]
fn the_fuzz_targets_are_built_with_the_same_crates_as_lockstep() {
    let packages = |file| -> BTreeSet<String> {
        let text = std::fs::read_to_string(in_repository(file)).unwrap();
        text.split("[[package]]").filter(|it| it.contains("\nsource")).map(|it| it.lines().take(3).join(" ")).collect()
    };
    let (own, theirs) = (packages("Cargo.lock"), packages("fuzz/Cargo.lock"));
    let others = theirs.difference(&own).filter(|it| !it.contains("libfuzzer-sys") && !it.contains("jobserver"));
    assert_eq!(others.collect_vec(), [&""; 0], "copy Cargo.lock into fuzz, and run `cargo metadata` there");
}
