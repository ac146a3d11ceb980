//! Runs the manual's examples, so that they cannot go stale.
//!
//! In a `console` block, each `$` line is run and what follows must be its output; `...` stands for
//! any lines. A `repl` block is a transcript. A `pgn` block in `findings.md` must earn its heading.

use std::path::{Path, PathBuf};

use crate::common::{BINARY, Sandbox};
use plycheck::Code;

fn paths() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = ["docs", "docs/guides"]
        .into_iter()
        .flat_map(|folder| root.join(folder).read_dir().unwrap())
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file());
    docs.chain([root.join("README.md")]).collect()
}

fn pages() -> Vec<String> {
    paths().iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

fn blocks<'a>(page: &'a str, kind: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(kind)?.strip_prefix('\n'))
}

fn fits(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| fits(rest, &actual[skipped..])),
        [line, rest @ ..] => {
            actual.first().is_some_and(|first| first.trim_end() == line.trim_end())
                && fits(rest, &actual[1..])
        }
    }
}

fn with_fixtures() -> Sandbox {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .command("cp")
            .args(["-r", &crate::common::fixture(""), "fixtures"])
            .status()
            .unwrap()
            .success()
    );
    sandbox
}

/// What a line of the shell prints, with its errors where they fall.
fn shell(sandbox: &Sandbox, command: &str) -> String {
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let script = format!("exec 2>&1; {command}");
    let output = sandbox.command("sh").env("PATH", path).args(["-c", &script]).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn console_examples_print_what_they_show() {
    let mut examples = 0;
    for page in pages() {
        let sandbox = with_fixtures();
        for example in blocks(&page, "console")
            .flat_map(|block| block.strip_prefix("$ ").unwrap().split("\n$ "))
        {
            let lines: Vec<&str> = example.trim_end().lines().collect();
            let command = lines[0].replace("cargo run -q --", "plycheck");
            let actual = shell(&sandbox, &command);
            assert!(
                fits(&lines[1..], &actual.trim_end().lines().collect::<Vec<_>>()),
                "$ {command}\n{actual}"
            );
            examples += 1;
        }
    }
    assert!(examples > 10);
}

#[test]
fn transcripts_are_what_the_repl_says() {
    let transcripts: Vec<String> =
        pages().iter().flat_map(|page| blocks(page, "repl").map(str::to_owned)).collect();
    assert!(transcripts.len() > 2);
    for transcript in transcripts {
        let typed =
            |line: &str| line.split_once("> ").map(|(_, typed)| format!("{typed}\nboard\n"));
        let script: String = transcript.lines().filter_map(typed).collect();
        let said = shell(with_fixtures().write("typed", &script), "plycheck repl < typed");
        // A script is shown no board unless it asks, so boards keep an order of their own.
        let is_board =
            |line: &str| line.contains(['·', '♟', '♜', '♙', '♖']) || line.ends_with("g  h");
        let mut unread = [said.lines(), said.lines()];
        for line in transcript.lines().filter(|line| typed(line).is_none() && *line != "...") {
            let is_next = unread[usize::from(is_board(line))].any(|said| said.trim_end() == line);
            assert!(is_next, "{line}\nis not in order in\n{said}");
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let is_kept = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        heading.to_lowercase().replace(' ', "-").replace(|letter| !is_kept(letter), "")
    };
    for (path, page) in paths().iter().zip(pages()) {
        let links = page.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = std::fs::read(target).unwrap_or_else(|_| panic!("{path:?}: {link}"));
            let text = String::from_utf8_lossy(&text);
            let mut headings =
                text.lines().filter_map(|line| line.strip_prefix('#')?.split_once(' '));
            let is_there = wanted.is_empty() || headings.any(|(_, title)| anchor(title) == wanted);
            assert!(is_there, "{path:?}: {link}");
        }
    }
}

#[test]
fn every_code_is_explained_with_an_example_that_earns_it() {
    let (sandbox, tables) = (Sandbox::new(), crate::common::fixture("syzygy"));
    for code in Code::ALL {
        let section = include_str!("../../docs/findings.md")
            .split("\n## ")
            .find(|section| section.starts_with(&format!("{code}\n")))
            .unwrap();
        sandbox
            .run(&["explain", code.name()])
            .prints(0, &[code.summary(), section.lines().nth(2).unwrap(), "\n    "]);
        match blocks(section, "pgn").next() {
            Some(example) => {
                let source = ["; from `event`", "; from `watch`"].map(|it| section.contains(it));
                let command: &[&str] = match source {
                    [true, _] => &["event"],
                    [_, true] => &["watch", "--once"],
                    _ if section.contains("; with `--syzygy`") => &["verify", "--syzygy", &tables],
                    _ => &["verify"],
                };
                let args = [command, &["--format", "json", "a.pgn"]].concat();
                let said = sandbox.write("a.pgn", example).run(&args).out;
                assert!(said.contains(&format!(r#""code":"{code}""#)), "{code}: {said}");
            }
            // These need a report, and have a `console` example.
            None if section.contains("```console") => {}
            None => assert!(
                matches!(code, Code::TruncatedInput | Code::LimitExceeded | Code::CrossCheck),
                "{code}"
            ),
        }
    }
}
