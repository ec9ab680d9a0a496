//! A known issue matches its own cause, and nothing wider.

use lockstep_interp::{Verdict, parse};
use lockstep_reports::{KnownIssues, Symptom, signature};

const LIST: &str = r#"
version = 1
[[issue]]
id = "narrow-shift"
reason = "An example."
targets = ["go/mips*"]
verdicts = ["mismatch"]
since = "1.9"
fixed_in = "1.20.4"
ops = ["arith.shrsi i8 *"]
values = "-* => *"
actual = "0 : *"
max_ops = 1
"#;

#[test]
fn an_entry_needs_a_reason_and_must_be_specific() {
    let refusal = |from, to| KnownIssues::parse(&LIST.replace(from, to), "list").unwrap_err().to_string();
    assert!(refusal("arith.shrsi i8 *", "* -> *").contains("would hide every bug"));
    assert!(refusal("An example.", " ").contains("needs a `reason` or a `link`"));
    KnownIssues::parse(&LIST.replace("reason", "link"), "list").unwrap();
}

#[test]
fn every_criterion_must_hold() {
    let known = KnownIssues::parse(LIST, "list").unwrap();
    let shift = |ty, more| format!("func.func @main(%x: {ty}) {{ %r = arith.shrsi %x, %x : {ty} {more} return }}");
    let [program, wider, larger] = [shift("i8", ""), shift("i16", ""), shift("i8", "%s = math.absi %r : i8")]
        .map(|text| parse(&text).remove(0).unwrap().program);
    let same = Symptom {
        target: "go/mipsle",
        version: "1.20.3",
        verdict: Verdict::Mismatch,
        message: None,
        program: &program,
        values: "-1 : i8 => ",
        actual: "0 : i8",
    };
    assert_eq!(known.find(&same).unwrap().id, "narrow-shift");
    let others = [
        Symptom { target: "go/arm/5", ..same },
        Symptom { version: "1.20.10", ..same },
        Symptom { version: "1.8.7", ..same },
        Symptom { verdict: Verdict::Crash, ..same },
        Symptom { program: &wider, ..same },
        Symptom { program: &larger, ..same },
        Symptom { values: "1 : i8 => ", ..same },
        Symptom { actual: "1 : i8", ..same },
    ];
    assert_eq!(others.map(|other| known.find(&other).is_some()), [false; 8]);

    let by_ops = LIST.replace("values =", "#").replace("actual =", "#");
    assert!(!known.explains_by_ops(&same) && KnownIssues::parse(&by_ops, "list").unwrap().explains_by_ops(&same));
}

#[test]
fn a_bad_list_is_refused_with_the_cause() {
    let edits = [
        ("version = 1", "version = 2", "reads version 1"),
        ("narrow-shift", "../up", "names a folder"),
        ("ops = [", "# [", "hide every bug"),
        ("max_ops", "most", "line 13"),
    ];
    for (old, new, cause) in edits {
        let error = format!("{:#}", KnownIssues::parse(&LIST.replacen(old, new, 1), "list").unwrap_err());
        assert!(error.starts_with("list: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_signature_keeps_the_place_of_a_panic_and_drops_its_values() {
    assert_eq!(
        signature("panic in a.rs line 12: v7 (v3 = iadd v1, v2) is bad\nmore"),
        "panic in a.rs line 12: v  is bad"
    );
}
