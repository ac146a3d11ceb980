//! The REPL, driven by piped scripts.

use std::fs::File;

use insta::assert_snapshot;

use crate::common::{BINARY, Sandbox, fixture};

/// A whole session: each line after `> `, what it printed on either stream, and the exit status.
pub fn transcript(sandbox: &Sandbox, args: &[&str], lines: &[&str]) -> String {
    // This command's answer shows where each line's answer ends.
    const SEPARATOR: &str = "help flip\n";
    let separator = sandbox.repl(SEPARATOR).out;
    let script: String = lines.iter().flat_map(|line| [SEPARATOR, line, "\n"]).collect();
    let (script_file, said_file) = (sandbox.path("script.txt"), sandbox.path("said.txt"));
    std::fs::write(&script_file, script).unwrap();
    let said = File::create(&said_file).unwrap();
    let mut command = sandbox.command(BINARY);
    command.args(args).stdin(File::open(script_file).unwrap());
    let status = command.stdout(said.try_clone().unwrap()).stderr(said).status().unwrap();
    let typed =
        std::iter::once(String::new()).chain(lines.iter().map(|line| format!("> {line}\n")));
    let said = sandbox.read("said.txt");
    let parts = typed.zip(said.split(&separator)).map(|(typed, answer)| typed + answer);
    format!("{}[exit status {}]", parts.collect::<String>(), status.code().unwrap())
}

/// The movetext after a script that is not refused anywhere.
#[track_caller]
fn movetext(script: &str) -> String {
    let run = Sandbox::new().repl(&format!("{}\npgn\n", script.replace(" / ", "\n"))).exits(0);
    run.out.rsplit_once("]\n\n").unwrap().1.trim_end().replace('\n', " ")
}

#[test]
fn moves_are_taken_back_restored_and_rearranged() {
    for (script, expected) in [
        ("e4 / g8f6 / 2. nc3 / undo 2 / c5", "1. e4 c5 *"),
        ("e4 e5 Nf3 / undo 2 / redo", "1. e4 e5 2. Nf3 *"),
        ("e4 e5 Nf3 / undo 3 / redo 2", "1. e4 e5 *"),
        ("f3 e5 g4 Qh4", "1. f3 e5 2. g4 Qh4# 0-1"),
        ("f3 e5 g4 Qh4 / undo", "1. f3 e5 2. g4 *"),
        ("e4 e5 / first / next / last / prev 9 / goto 1b", "1. e4 e5 *"),
        ("e4 e5 / prev / c5 Nf3 / back / e5 Nc3", "1. e4 e5 (1... c5 2. Nf3) 2. Nc3 *"),
        ("e4 e5 / prev / c5 / promote", "1. e4 c5 (1... e5) *"),
        ("e4 e5 (c5) (e6) / goto 1 / enter 2 / delete", "1. e4 e5 (1... e6) *"),
        ("e4 e5 (c5) / prev / delete 2 / undo", "1. e4 e5 (1... c5) *"),
        ("e4 e5 Nf3 Nc6 / goto 1b / replace c5", "1. e4 c5 2. Nf3 Nc6 *"),
        ("e4 / nag ? / nag ! / nag += / comment a } b / e5 / undo", "1. e4 $1 $14 ; a } b *"),
        (
            "[White \"A\"] /  / 1. e4 {long / first note} e5 ( / 1... c5) 1-0 / undo / redo",
            "1. e4 {long first note} 1... e5 (1... c5) 1-0",
        ),
        (
            "[White \"A\"] / 1. d4 e6 2. Nc3 Bb4 3. Ne4 d5 4. e5 c5 * / fix 1",
            "1. d4 e6 2. Nc3 Bb4 3. e4 {plycheck: was Ne4} 3... d5 4. e5 c5 *",
        ),
    ] {
        assert_eq!(movetext(script), expected, "{script}");
    }
}

#[test]
fn games_end_as_the_laws_say() {
    let shuffle = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1";
    for (script, result) in [
        ("e4 / resign", "1-0"),
        ("e4 / resign / undo", "e4 *"),
        ("new 7k/8/8/8/8/8/8/KR6 w - - 0 1 / resign", "1/2-1/2"),
        ("e4 e5 / draw / accept", "1/2-1/2"),
        ("e4 e5 / draw / decline", "*"),
        (&format!("{shuffle} / claim"), "Ng1 *"),
        (&format!("{shuffle} / claim Ng8"), "Ng8 1/2-1/2"),
        (&format!("{shuffle} / claim e5"), "e5 *"),
        (&format!("{shuffle} Ng8 {shuffle} Ng8"), "1/2-1/2"),
        ("new 7k/8/8/8/8/8/8/KR6 w - - 99 80 / claim Rb2", "1/2-1/2"),
        ("new 7k/8/8/8/8/8/1r6/K7 w - - 0 1 / Kxb2 --force", "1/2-1/2"),
    ] {
        assert!(movetext(script).ends_with(result), "{script}: {}", movetext(script));
    }
}

#[test]
fn rulings_say_why() {
    assert_snapshot!(transcript(
        &Sandbox::new(),
        &["repl"],
        &[
            "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1",
            "claim",
            "draw",
            "e5",
            "accept",
            "resign",
            "e4",
            "new 4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1",
            "winnable",
            "new 7k/8/6K1/8/8/8/8/R7 w - - 0 1",
            "Ra8",
            "winnable",
            "new 4k3/7p/8/8/8/8/8/R3K3 w Q - 0 1",
            "Rb1 Kd7 Ra1 Ke8",
            "claim",
            "new k7/8/8/8/4p3/8/3P4/5B1K w - - 0 1",
            "d4 Kb8 Kg1 Ka8 Kh1",
            "claim",
            "new k7/8/8/8/8/8/7P/7K w - - 0 1",
            "Kg1 Kb8 Kg2 Ka8 Kh1",
            "claim",
        ]
    ));
}

#[test]
fn a_refused_line_says_why_and_changes_nothing() {
    assert_snapshot!(transcript(
        &Sandbox::new(),
        &["repl"],
        &[
            "d4 e6 Nc3 Bb4",
            "Ne4",
            "a3 Bxc3 Ke3",
            "5. e4",
            "udno",
            "undo 5",
            "Sf3",
            "tag FEN x",
            "export --strip comments",
            "stats",
            "fen",
        ]
    ));
}

#[test]
fn undo_names_the_change_that_it_takes_back() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", "[White \"A\"]\n[Result \"1-0\"]\n\n1. f3 e5 2. g4 {Why?} 0-1\n");
    assert_snapshot!(transcript(
        &sandbox,
        &["repl", "a.pgn"],
        &[
            "comment -",
            "nag ??",
            "tag White B",
            "undo",
            "undo 2",
            "redo",
            "save",
            "Qh4",
            "delete",
            "[White \"C\"] 1. d4 *",
            "undo",
            "pgn",
            "undo 5",
        ]
    ));
}

#[test]
fn the_programs_commands_work_on_the_open_file() {
    let sandbox = Sandbox::new();
    sandbox.write("de.pgn", "[Date \"2020.01.01\"] 1. Sf3 1-0").write("other.pgn", "1. e4 0-1");
    let in_shell = |args: &[&str]| sandbox.run(args).exits(0).out;
    for (line, args) in [
        (
            "stats --by year --format json",
            &["stats", "de.pgn", "--language", "de", "--by", "year", "--format", "json"][..],
        ),
        ("stats --format json other.pgn", &["stats", "other.pgn", "--format", "json"]),
        ("explain illegal-move", &["explain", "illegal-move"]),
        ("puzzles --help", &["puzzles", "--help"]),
    ] {
        let opened = sandbox.repl("language de\nload de.pgn\n").exits(0).out;
        let run = sandbox.repl(&format!("language de\nload de.pgn\n{line}\n")).exits(0);
        assert_eq!(run.out, opened + &in_shell(args), "{line}");
    }
    sandbox.repl("load other.pgn\nstats --nonsense\n").reports(1, &["--nonsense"]);
}

#[test]
fn saving_into_a_collection_leaves_every_other_byte() {
    let (before, after) = (
        &b"Title\r\n[White \"M\xfcller\"]\r\n1.e4  e4 *\r\n\r\n"[..],
        &b"\r\n\r\n; note\r\n[White \"C\"] 1.c4 *"[..],
    );
    let sandbox = Sandbox::new();
    sandbox.write("my games.pgn", [before, b"[White \"J\xf6rg\"]\r\n1.d4 *", after].concat());
    sandbox
        .repl("load my games.pgn\ngames jorg\ngame 2\nd5\nsave\nc4\nsave \"my games.pgn\"\n")
        .prints(0, &["2  Jörg", "Saved as game 2 of 3"]);
    let saved = sandbox.bytes("my games.pgn");
    assert!(
        saved.starts_with(before)
            && saved.ends_with(&[b"\r\n\r\n1. d4 d5 2. c4 *", after].concat())
    );
    assert_eq!(sandbox.verify(&["my games.pgn"]).games()[1]["tags"]["White"], "Jörg");
    sandbox.repl("b3\nappend my games.pgn\nb6\nsave\n").prints(0, &["game 4 of 4"]);
    assert!(
        sandbox.bytes("my games.pgn").starts_with(&saved)
            && sandbox.verify(&["my games.pgn"]).games()[3]["plies"] == 2
    );
}

#[test]
fn packed_and_wide_collections_are_saved_as_they_were() {
    let sandbox = Sandbox::new();
    let wide = std::fs::read(fixture("cases/utf16_notepad.pgn")).unwrap();
    sandbox.write("wide.pgn", &wide).run(&["export", "wide.pgn", "-o", "packed.pgn.gz"]).exits(0);
    for name in ["wide.pgn", "packed.pgn.gz"] {
        sandbox.feed(&["repl", name], "game 2\nBg2\nsave\n").exits(0);
        assert_eq!(sandbox.verify(&[name]).summary()["plies"], 11);
    }
    assert!(sandbox.bytes("wide.pgn").starts_with(&wide[..300]));
}

#[test]
fn an_unrelated_file_is_replaced_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.pgn", "precious")
        .repl("e4\nsave a.pgn\nexport a.pgn\nappend a.pgn\n")
        .reports(1, &["--force", "holds no game"]);
    assert_eq!(sandbox.read("a.pgn"), "precious");
    sandbox
        .repl("e4\nsave a.pgn --force\ne5\nsave a.pgn\nexport a.uci\nexport fen\n")
        .prints(0, &["4p3/4P3"]);
    assert!(
        sandbox.read("a.pgn").ends_with("1. e4 e5 *\n") && sandbox.read("a.uci") == "e2e4 e7e5\n"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let (sandbox, name) = (Sandbox::new(), std::ffi::OsStr::from_bytes(b"r\xe4tsel.pgn"));
    std::fs::write(
        sandbox.path("").join(name),
        "[FEN \"7k/8/6K1/8/8/8/8/R7 w - - 0 1\"] 1. Ra8# *",
    )
    .unwrap();
    for (command, said) in [("solve", "mate in 1"), ("learn", "Step 1"), ("repl", "Checkmate")] {
        let output = sandbox.command(BINARY).arg(command).arg(name).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(said), "{command}: {output:?}");
    }
}

#[test]
fn a_database_is_listed_searched_and_never_saved_into() {
    let sandbox = Sandbox::new();
    let game = |white, elo, year, moves| {
        format!(
            "[White \"{white}\"]\n[Black \"Z\"]\n[WhiteElo \"{elo}\"]\n[BlackElo \"2000\"]\n[Date \"{year}.01.01\"]\n\n{moves} 1-0\n\n"
        )
    };
    let games = [
        game("Old", 2600, 1990, "1. e4 c5 2. Nf3 {kept} d6"),
        game("Other", 2500, 2000, "1. d4 d5"),
        game("New", 2400, 2020, "1. e4 c5 2. Nc3 Nc6"),
    ];
    sandbox.write("a.pgn", games.concat()).run(&["index", "a.pgn", "--db", "a.db"]).exits(0);
    let before = sandbox.bytes("a.db");
    let with_database = |script: &str| sandbox.feed(&["--db", "a.db"], script.replace(" / ", "\n"));
    with_database("e4 c5 / games / game 1 / next").prints(0, &["2 games", "Old – Z", "kept"]);
    with_database("e4 c5 / games --sort date / top 1").prints(0, &["New – Z"]);
    with_database("filter year < 2010 / e4 / games").prints(0, &["1 game."]);
    with_database("e4 c5 Nf3 Nc6 / novelty").prints(0, &["2... Nc6 is new"]);
    with_database("e4 / prepare --player Z --side black --years 2000.. -o z.pgn")
        .prints(0, &["c5", "to z.pgn"]);
    assert!(sandbox.read("z.pgn").contains("Nc3") && !sandbox.read("z.pgn").contains("Nf3"));
    with_database("find reaches(move(\"Nc3\")) / export b.pgn / game 3")
        .prints(0, &["Wrote 1 game", "2. Nc3"]);
    sandbox
        .repl("load a.db\ngames\ngames other\ngame other\nfen\n")
        .prints(0, &["3  New", "Game 2: Other", "3p4/3P4"]);
    sandbox
        .repl("load a.db\nsave\nsave a.db --force\nappend a.db\n")
        .reports(1, &["no file yet", "is a database"]);
    assert_eq!(sandbox.bytes("a.db"), before);
}

#[test]
fn every_command_has_help_with_an_example() {
    let (sandbox, manual) = (Sandbox::new(), include_str!("../../docs/repl.md"));
    let listing = sandbox.repl("help\n").out;
    let names: Vec<&str> = listing
        .lines()
        .filter_map(|line| line.strip_prefix("  "))
        .flat_map(|row| row.split("  ").skip(1))
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .collect();
    assert!(names.len() > 50);
    let help = sandbox
        .repl(&names.iter().map(|name| format!("help {name}\n")).collect::<String>())
        .exits(0)
        .out;
    for name in names {
        assert!(
            help.contains(&format!("For example: {name}")) && manual.contains(&format!("`{name}")),
            "{name}"
        );
    }
}

#[test]
fn the_chapters_of_a_study_are_listed_by_their_whole_names() {
    let chapter = |name| format!("[Event \"Endings for the second year: {name}\"]\n\n*\n\n");
    let sandbox = Sandbox::new();
    sandbox.write("study.pgn", chapter("Lucena") + &chapter("Philidor"));
    let listed = sandbox.feed(&["repl", "study.pgn"], "games\n");
    listed.prints(0, &["     2  Endings for the second year: Philidor\n"]);
}

#[test]
fn the_shell_has_the_repl_s_short_forms_for_training() {
    let sandbox = Sandbox::new();
    sandbox.write("lines.pgn", "1. e4 c5 *");
    sandbox.feed(&["learn", "--pupil", "Anna"], "e4\n").prints(0, &["Anna is a new pupil"]);
    let resumed = sandbox.feed(&["learn", "--resume", "--pupil", "anna"], "").exits(0);
    assert!(resumed.out.starts_with("The lesson goes on at step 2."), "{}", resumed.out);
    for args in [&["drill", "lines.pgn", "black"][..], &["drill", "black"]] {
        sandbox.feed(args, "").prints(0, &["You have Black."]);
    }
}
