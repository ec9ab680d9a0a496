use lockstep_rules::{Arch, Checker, GoTree};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::TREE;

fn texts(source: &str) -> Vec<(usize, String)> {
    TREE.parse_rules("AMD64.rules".as_ref(), source).unwrap().into_iter().map(|rule| (rule.line, rule.text)).collect()
}

#[test]
fn alternations_expand_together_but_not_in_go_code() {
    assert_eq!(
        texts("(OR(Q|L)const [c] (OR(Q|L)const [d] x)) && (c|d) != 5\n  => (OR(Q|L)const [(c|d)] x)"),
        ["Q", "L"].map(|s| (2, format!("(OR{s}const [c] (OR{s}const [d] x)) && (c|d) != 5 => (OR{s}const [(c|d)] x)")))
    );
}

#[test]
fn a_file_as_an_editor_saves_it_reads_like_a_clean_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my amd64 edits.rules");
    std::fs::write(&path, b"\xef\xbb\xbf// caf\xe9\r\n\r\n(NOTQ\t(NOTQ x)) =>  // twice\r\n\tx").unwrap();
    let rules = TREE.read_rules(&path).unwrap();
    assert_eq!((rules.len(), rules[0].line, rules[0].arch), (1, 3, Arch::Amd64));
    assert_eq!(rules[0].fingerprint(), crate::rule("AMD64", "(NOTQ (NOTQ x)) => x").fingerprint());
}

#[test]
fn the_name_of_a_file_gives_its_architecture() {
    let names = ["ARM64latelower.rules", "ARM.rules", "simdAMD64.rules", "dec64.rules", "warm.rules", "ARM/new.rules"];
    let expected = [Arch::Arm64, Arch::Arm, Arch::Amd64, Arch::Generic, Arch::Generic, Arch::Generic];
    assert_eq!(names.map(|name| Arch::of_file(name.as_ref())), expected);
}

#[test]
fn a_malformed_rule_is_an_error_with_file_line_and_cause() {
    let deep = format!("{}x{} => x", "(NOTQ ".repeat(100), ")".repeat(100));
    let deep_code = format!("(NOTQ x) && {}true{} => x", "(".repeat(300), ")".repeat(300));
    let cases = [
        ("(NOTQ x)", "no `=>`"),
        ("(NOTQ x) =>", "not finished"),
        ("(NOTQ x => x\n(NEGQ x)) => x", "more than one `=>`"),
        ("(NOTQ x]) => x", "unmatched `]`"),
        ("(FROB x) => x", "unknown op `FROB`"),
        ("(ADDQ x) => x", "takes 2 operands, not 1"),
        ("(ADDQ [1] x y) => x", "has no aux value"),
        ("(NOTQ x) && x.Uses == => x", "not a Go expression"),
        ("(NOT(Q|L) x) => (NEG(Q|L|W) x)", "does not have 2 alternatives"),
        ("(NOTQ ...) => (NEGQ x)", "both sides"),
        (&deep, "nest deeper"),
        (&deep_code, "nests deeper"),
        (&"(NOTQ x) ".repeat(4000), "longer than"),
    ];
    for (text, cause) in cases {
        let error = TREE.parse_rules("AMD64.rules".as_ref(), &format!("// first\n{text}")).unwrap_err().to_string();
        assert!(error.starts_with("AMD64.rules:2: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_folder_that_is_no_goroot_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    assert!(GoTree::open(folder.path()).err().unwrap().to_string().contains("not a GOROOT"));
}

const WORDS: [&str; 24] = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<t>",
    " ",
    "x",
    "c",
    "z:",
    "_",
    "...",
    "&&",
    "=>",
    "é",
    "1<<",
    "-",
    "/0",
    "1.5",
    ".Type",
    "(Select1 ",
    "(MOVDconst)",
    "nil",
];

const SOUND: &str = "(ADD x z:(SLLconst <t> [c] y)) && z.Uses == 1 && is32Bit(c+1) => (ADDshiftLL <t> x y [c&63])";

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(0), cases: 2000, failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_rule_gets_an_error_or_a_verdict(at in 0..90usize, cut in 0..4usize, word in select(&WORDS[..])) {
        let mut text = SOUND.to_owned();
        text.replace_range(at..(at + cut).min(text.len()), word);
        match TREE.parse_rules("ARM64.rules".as_ref(), &text) {
            Ok(rules) => prop_assert!(Checker::new(&TREE).fuzz(&rules, &[0; 4]).is_some()),
            Err(error) => prop_assert!(error.to_string().starts_with("ARM64.rules:1: ")),
        }
    }
}
