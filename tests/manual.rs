//! The commands of the README and the manual, as they are written there.

mod common;

use common::{Folder, assert_shows, in_repository};
use itertools::Itertools;
use std::os::unix::fs::symlink;

/// The folders of the clone that commands name.
const FOLDERS: [&str; 3] = ["corpora", "docs", "oracle"];

struct Example {
    arguments: Vec<String>,
    /// The lines under a command that starts with a prompt.
    printed: String,
}

fn examples() -> Vec<Example> {
    let pages = std::fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages =
        pages.filter(|it| it.extension().is_some_and(|it| it == "md")).chain([in_repository("README.md").into()]);
    let text = pages.map(|page| std::fs::read_to_string(page).unwrap()).join("\n").replace("\\\n", "");
    let lines = text.lines().collect_vec();
    let example = |(at, line): (usize, &&str)| {
        let line = line.strip_prefix("    ")?.trim_start();
        let words = shlex::split(line.trim_start_matches("$ ").strip_prefix("lockstep ")?).expect(line);
        let mut printed = lines[at + 1..].iter().take_while(|it| line.starts_with('$') && !it.is_empty());
        let arguments = words.into_iter().take_while(|word| word != ">").collect();
        Some(Example { arguments, printed: printed.join("\n") })
    };
    lines.iter().enumerate().filter_map(example).collect()
}

fn clone() -> Folder {
    let folder = Folder::new();
    FOLDERS.iter().for_each(|name| symlink(in_repository(name), folder.path(name)).unwrap());
    folder
}

fn is_in_clone(argument: &str) -> bool {
    argument.split_once('/').is_some_and(|(first, _)| FOLDERS.contains(&first)) && !argument.contains('*')
}

#[test]
fn each_command_has_the_flags_and_the_files_that_it_names() {
    let (folder, examples) = (clone(), examples());
    assert!(examples.len() > 40);
    for Example { arguments, .. } in examples {
        folder.run(&arguments.iter().map(String::as_str).chain(["--help"]).collect_vec()).exits(0);
        for path in arguments.iter().filter(|it| is_in_clone(it)) {
            assert!(folder.path(path).exists(), "{path}");
        }
    }
}

#[test]
fn a_check_of_an_example_passes_or_prints_what_the_page_shows() {
    let folder = clone();
    let is_check = |it: &Example| {
        let has = |word: &str| it.arguments.iter().any(|it| it == word);
        (has("check") || has("eval") || has("equiv")) && !has("--out") && it.arguments.iter().any(|it| is_in_clone(it))
    };
    let checks = examples().into_iter().filter(is_check).collect_vec();
    assert!(checks.len() >= 8);
    for Example { arguments, printed } in checks {
        let output = folder.run(&arguments.iter().map(String::as_str).collect_vec());
        let said = output.stdout + &output.stderr;
        assert_eq!(output.code == 0, printed.is_empty(), "{arguments:?}: {said}");
        assert_shows(&said, &printed);
    }
}
