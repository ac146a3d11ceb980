//! The table of the words that start a command.

use super::arguments::{self as read, given_move, number, number_or_one, optional, path, value};
use super::usage::{Parsed, UsageError};
use super::verb::{ArgumentKind, Verb, querying, verb};
use super::{
    Command, EditCommand as Edit, EngineCommand as Engine, EnterCommand as Enter,
    ExploreCommand as Explore, GamesCommand as Games, LookCommand as Look, PathCommand as Path,
    PlayerCommand as Player, StepCommand as Step, TrainCommand as Train,
};
use super::{sheet, training};

/// What `new` completes.
const NEW_WORDS: &[&str] = &[
    "blank",
    "crazyhouse",
    "three-check",
    "king-of-the-hill",
    "racing-kings",
    "horde",
    "atomic",
    "antichess",
];

const NUMBER: ArgumentKind = ArgumentKind::Words(&[]);
const SIDES: ArgumentKind = ArgumentKind::Words(&["white", "black"]);

impl Verb {
    /// The verbs under their headings.
    pub const GROUPS: &[(&str, &[Verb])] = &[
        ("Take back", TAKE_BACK),
        ("Move about", MOVE_ABOUT),
        ("Two players", TWO_PLAYERS),
        ("Look", LOOK),
        ("Annotate", ANNOTATE),
        ("Check", CHECK),
        ("Openings", OPENINGS),
        ("Engine", ENGINE),
        ("Training", TRAINING),
        ("Files", FILES),
        ("Whole file", WHOLE_FILE),
        ("General", GENERAL),
    ];

    pub(super) fn all() -> impl Iterator<Item = &'static Verb> {
        Verb::GROUPS.iter().flat_map(|(_, verbs)| *verbs)
    }

    pub(super) fn named(word: &str) -> Option<&'static Verb> {
        Verb::all()
            .find(|verb| verb.name.eq_ignore_ascii_case(word) || verb.aliases.contains(&word))
    }

    /// Whether `line` opens with a verb.
    pub(crate) fn starts(line: &str) -> bool {
        line.split_whitespace().next().and_then(Verb::named).is_some()
    }

    /// The verb that a mistyped word is nearest to, if any is near.
    pub fn nearest(word: &str) -> Option<&'static Verb> {
        let word: String = word.chars().take(24).flat_map(char::to_lowercase).collect();
        let distance = |verb: &&Verb| match word.len() >= 3 && verb.name.starts_with(&word) {
            true => 0,
            false => strsim::damerau_levenshtein(&word, verb.name),
        };
        Verb::all().min_by_key(distance).filter(|verb| distance(verb) <= 1 + word.len() / 5)
    }
}

fn help(name: &str) -> Parsed {
    let verb = |name: &str| {
        let found = Verb::named(name).or_else(|| Verb::nearest(name));
        found.ok_or_else(|| UsageError::NoSuchCommand(name.to_owned()))
    };
    Ok(Command::Help(optional(name, verb)?))
}

#[rustfmt::skip]
const TAKE_BACK: &[Verb] = &[
    verb("undo", "Take back the last N changes; a half-move, a comment, a tag and a paste are one each",
        |text| Ok(Command::Edit(Edit::Undo(number_or_one(text)?))))
        .may_take(NUMBER, "[N]", "undo 2").or(&["u"]),
    verb("redo", "Restore what the last `undo` took back",
        |text| Ok(Command::Edit(Edit::Redo(optional(text, number)?))))
        .may_take(NUMBER, "[N]", "redo"),
];

#[rustfmt::skip]
const MOVE_ABOUT: &[Verb] = &[
    verb("next", "Go forward N half-moves",
        |text| Ok(Command::Step(Step::Next(number_or_one(text)?))))
        .may_take(NUMBER, "[N]", "next 4").or(&["n"]),
    verb("prev", "Go back N half-moves; nothing is removed",
        |text| Ok(Command::Step(Step::Previous(number_or_one(text)?))))
        .may_take(NUMBER, "[N]", "prev").or(&["p"]),
    verb("first", "Go to the start", |_| Ok(Command::Step(Step::First))),
    verb("last", "Go to the end of this line", |_| Ok(Command::Step(Step::Last))),
    verb("goto", "Go to the position after White's move (23) or Black's (23b)", read::goto)
        .needs(NUMBER, "MOVE", "goto 23b"),
    verb("variations", "List the moves recorded in this position",
        |_| Ok(Command::Look(Look::Variations))),
    verb("enter", "Follow a move of that list",
        |text| Ok(Command::Step(Step::Follow(number(text)?))))
        .needs(NUMBER, "N", "enter 2"),
    verb("back", "Leave this variation for the line that it branches from, or the explorer's game for your own",
        |_| Ok(Command::Step(Step::Back))),
    verb("promote", "Make this variation, or a listed one, the line that it branches from",
        |text| Ok(Command::Edit(Edit::Promote(optional(text, number)?))))
        .may_take(NUMBER, "[N]", "promote"),
    verb("delete", "Delete this move and all after it, or a listed variation",
        |text| Ok(Command::Edit(Edit::Delete(optional(text, number)?))))
        .may_take(NUMBER, "[N]", "delete"),
    verb("replace", "Put another move in place of the last one played, keeping those after it",
        |text| Ok(Command::Edit(Edit::Replace(given_move(text)?))))
        .needs(NUMBER, "MOVE", "replace Nbd2"),
];

#[rustfmt::skip]
const TWO_PLAYERS: &[Verb] = &[
    verb("new", "Start a game of the same event: standard, from a FEN, Chess960 or a variant; `blank` keeps no tag", read::new)
        .may_take(ArgumentKind::Words(NEW_WORDS), "[FEN | 960 [NUMBER] | VARIANT [FEN] | blank]", "new 960 518"),
    querying("setup", "Set up a position by placing pieces: capitals are White's, and -e2 clears a square", training::setup)
        .may_take(ArgumentKind::Words(&["clear", "white", "black"]), "[PIECES] [white|black]", "setup Ke1 Ra1 ke8 pe7 black"),
    verb("pairing", "Start a scoresheet with its board, players and result; names are completed from the file", read::pairing)
        .needs(ArgumentKind::Player, "[[ROUND.]BOARD] WHITE - BLACK [RESULT]", "pairing 3.12 White, A. - Black, B. 1-0"),
    verb("lots", "Draw lots for colours, and set the players' tags", read::lots)
        .may_take(ArgumentKind::Player, "[NAME, NAME]", "lots Anna, Ben"),
    verb("resign", "Resign for the side to move; it is a draw if the opponent cannot mate",
        |_| Ok(Command::Player(Player::Resign))),
    verb("draw", "Offer a draw, for the side that has just moved",
        |_| Ok(Command::Player(Player::Offer))),
    verb("accept", "Accept the draw that is on offer", |_| Ok(Command::Player(Player::Accept))),
    verb("decline", "Decline it; so does making a move", |_| Ok(Command::Player(Player::Decline))),
    verb("claim", "Claim a draw by repetition or fifty moves, as it stands or by declaring a move",
        |text| Ok(Command::Player(Player::Claim(optional(text, given_move)?))))
        .may_take(ArgumentKind::Move, "[MOVE]", "claim Ng8"),
    verb("flag", "Rule on the fall of a side's flag, or that of the side to move, and set the result",
        |text| Ok(Command::Player(Player::Flag(optional(text, value)?))))
        .may_take(SIDES, "[white|black]", "flag white"),
    verb("result", "Set the result; +/-, -/+ and 0-0 are forfeits, and * takes it away",
        |text| Ok(Command::Player(Player::Result(read::score(text)?))))
        .needs(ArgumentKind::Words(&["1-0", "0-1", "1/2"]), "1-0|0-1|1/2|*", "result 1/2"),
    verb("winnable", "Say for each side whether any series of legal moves still mates",
        |_| Ok(Command::Player(Player::Winnable))),
];

#[rustfmt::skip]
const LOOK: &[Verb] = &[
    verb("board", "Draw the board", |_| Ok(Command::Look(Look::Board))),
    verb("flip", "Turn the board round", |_| Ok(Command::Look(Look::Flip))),
    verb("moves", "List the legal moves, or show those of one piece",
        |text| Ok(Command::Look(Look::Moves(optional(text, value)?))))
        .may_take(NUMBER, "[SQUARE]", "moves g1"),
    verb("fen", "Print the position as a FEN", |_| Ok(Command::Look(Look::Fen))),
    verb("pgn", "Print the game as PGN", |_| Ok(Command::Look(Look::Pgn))),
    verb("history", "List the moves of this line like a scoresheet",
        |_| Ok(Command::Look(Look::History))),
    verb("read", "Show the moves with their variations and comments; the arrow keys then step through them",
        |text| match text {
            "" | "all" => Ok(Command::Look(Look::Read { is_whole: text == "all" })),
            _ => Err(UsageError::not(text, "`all`; `load FILE` opens a file")),
        })
        .may_take(ArgumentKind::Words(&["all"]), "[all]", "read"),
    verb("status", "Say how the game stands", |_| Ok(Command::Look(Look::Status))),
];

#[rustfmt::skip]
const ANNOTATE: &[Verb] = &[
    verb("tag", "List the tags, show one or set one; the value - removes it", read::tag)
        .may_take(ArgumentKind::Text, "[NAME [VALUE]]", "tag White Polgar, Judit"),
    verb("comment", "Comment on the last move played, or show its comments; - removes them", read::comment)
        .may_take(ArgumentKind::Text, "[TEXT]", "comment A new idea."),
    verb("nag", "Mark the last move played with !, ?!, +-, $14 and so on; - removes the marks", read::nag)
        .needs(NUMBER, "GLYPH", "nag !?"),
];

#[rustfmt::skip]
const CHECK: &[Verb] = &[
    verb("verify", "Run every check on this game",
        |_| Ok(Command::Look(Look::Verify))),
    verb("fix", "Apply a repair that is suggested for a refused line, or for the first broken move",
        |text| Ok(Command::Edit(Edit::Fix { finding: None, choice: optional(text, number)? })))
        .may_take(NUMBER, "[N]", "fix 1"),
    verb("explain", "Describe a finding's code, or list them all", |text| read::program("explain", text))
        .may_take(ArgumentKind::Text, "[CODE]", "explain illegal-move"),
    verb("keep", "Play the good moves of the line that was just refused",
        |_| Ok(Command::Enter(Enter::Keep))),
    verb("transcribe", "Read a scoresheet, from files or as you type it, and check its doubtful moves", sheet::transcribe)
        .may_take(ArgumentKind::Path, "[SHEET [OTHER]]", "transcribe white.txt black.txt"),
    verb("doubt", "Go to the scoresheet's next doubtful move",
        |_| Ok(Command::Sheet(sheet::SheetCommand::NextDoubt))),
];

#[rustfmt::skip]
const OPENINGS: &[Verb] = &[
    verb("explore", "Show what has been played here; `on` does so after every move", read::explore)
        .may_take(ArgumentKind::Words(&["on", "off"]), "[on | off]", "explore on"),
    verb("db", "Explore a database or a PGN file",
        |text| Ok(Command::Path(Path::Database(path(text)?))))
        .needs(ArgumentKind::Path, "FILE", "db games.db"),
    querying("filter", "Count only some games, chosen by flags and a query as for `find`; with nothing, all again", read::filter)
        .may_take(ArgumentKind::Selection,
            "[--FLAG VALUE]… [QUERY]",
            "filter --player carlsen --side black --years 2015.."),
    verb("top", "Open one of the explorer's top games at this position; your own game waits for `back`",
        |text| Ok(Command::Explore(Explore::Top(number(text)?))))
        .needs(NUMBER, "N", "top 1"),
    verb("tree", "Print the main lines from here", read::tree)
        .may_take(NUMBER, "[[--plies] N]", "tree 6"),
    verb("opening", "Name this opening, or find lines by name or code and put one on the board", read::opening)
        .may_take(NUMBER, "[NAME]", "opening najdorf"),
    querying("prepare", "Report on a player's openings from the position on the board; -o also writes its lines and games as PGN", read::prepare)
        .needs(ArgumentKind::Player, "[--player] NAME [--side COLOUR] [--FLAG VALUE]… [-o FILE]", "prepare Anand --side black -o anand.pgn"),
    verb("book", "Show a Polyglot book's moves here, or open or close one; the computer plays from it", super::lookup::book)
        .may_take(ArgumentKind::Path, "[FILE | off]", "book gm.bin"),
    verb("novelty", "Go to where this game leaves the database",
        |_| Ok(Command::Explore(Explore::Novelty))),
];

#[rustfmt::skip]
const ENGINE: &[Verb] = &[
    verb("eval", "Show the engine's best lines, scored from White's side; with `on`, after every move",
        training::eval)
        .may_take(ArgumentKind::Words(&["on", "off"]), "[SECONDS | on | off]", "eval 5"),
    verb("add", "Add a line of the last `eval` to the game; with no number, the explorer's game on the board to your own",
        |text| Ok(optional(text, number)?.map_or(Command::Explore(Explore::AddLine), |line| Command::Engine(Engine::Add(line)))))
        .may_take(NUMBER, "[N]", "add 2"),
    verb("hint", "Name a piece to move, and the move itself when asked again",
        |_| Ok(Command::Engine(Engine::Hint))),
    verb("annotate", "Have the engine judge every move, and write its verdicts into the game",
        training::annotate)
        .may_take(ArgumentKind::Words(&["variations"]), "[[--depth] N | --time T | --nodes N] [--variations]", "annotate 12"),
    verb("engine", "List the engine's options, set one, take another engine, or give it longer to start",
        training::engine)
        .may_take(ArgumentKind::Words(&["lines", "Threads", "Hash", "SyzygyPath", "use", "wait"]),
            "[NAME=VALUE | use PATH | wait SECONDS]", "engine lines=5"),
    verb("tablebase", "Show the exact result of every move in an ending, or open a folder of Syzygy tables", super::lookup::tablebase)
        .may_take(ArgumentKind::Path, "[FOLDER | on | off]", "tablebase").or(&["tb"]),
    verb("play", "Play from here against the computer, at a level from 1 to 8, with the colour you name",
        training::play)
        .needs(ArgumentKind::Words(&["easy", "medium", "hard", "white", "black"]),
            "1..8|easy|medium|hard [[--side] white|black]", "play easy black"),
];

#[rustfmt::skip]
const TRAINING: &[Verb] = &[
    verb("learn", "Learn the rules in ten minutes, or follow a coach's lesson",
        |text| Ok(match text {
            "" => Command::Train(Train::Learn),
            "--resume" => Command::Train(Train::ResumeLesson),
            _ => Command::Path(Path::Learn(path(text)?)),
        }))
        .may_take(ArgumentKind::Path, "[FILE | --resume]", "learn"),
    verb("solve", "Solve puzzles at your level: the built-in ones, a PGN file's, or those of Lichess's CSV",
        training::solve)
        .may_take(ArgumentKind::Path, "[FILE] [--theme NAME] [--rating RANGE]", "solve --theme fork"),
    verb("repertoire", "Show what your repertoires have and lack here; add or remove the line on the board, or a file; with flags, the shell's report",
        training::repertoire)
        .may_take(ArgumentKind::Path, "[add | remove | list] [FILE] [white|black]", "repertoire add catalan.pgn"),
    verb("drill", "Rehearse all that is due: repertoires, mistakes and missed puzzles; or one file, one side, or what follows this position",
        training::drill)
        .may_take(ArgumentKind::Path, "[FILE] [[--side] white|black] [here]", "drill catalan.pgn white"),
    verb("open", "Put a numbered row of the last report on the board",
        |text| number(text).map(|row| Command::Train(Train::OpenRow(row))).map_err(|_| UsageError::not(text, "a row's number; `load FILE` opens a file")))
        .needs(NUMBER, "N", "open 3"),
    verb("pupil", "Show where each pupil goes wrong, or keep progress for one; - is yourself again", training::pupil)
        .may_take(ArgumentKind::Words(&["remove"]), "[NAME | - | remove NAME]", "pupil Anna"),
    verb("skip", "Show the answer and go on to the next exercise", |_| Ok(Command::Train(Train::Skip))),
    verb("stop", "End the lesson, the puzzles, the drill or the game against the computer",
        |_| Ok(Command::Train(Train::Stop))),
];

#[rustfmt::skip]
const FILES: &[Verb] = &[
    verb("load", "Open a PGN file, plain or packed, or a database, at its first game",
        |text| Ok(Command::Path(Path::Load(path(text)?))))
        .needs(ArgumentKind::Path, "FILE", "load round3.pgn"),
    querying("games", "List the file's games, or those with some words in their tags, or as `find` does; or the database's in this position", read::games)
        .may_take(ArgumentKind::Player, "[TEXT | here | --sort rating|date]", "games carlsen 2019"),
    querying("find", "List the games that meet a query, or that reach this position", read::find)
        .may_take(ArgumentKind::Selection, "[--FLAG VALUE]… [QUERY]", "find player(\"Giri\") and reaches(on(\"Nd5\"))"),
    verb("more", "Show the next page of the list of games", |_| Ok(Command::Games(Games::More))),
    verb("game", "Open a game by its number, by its round and board, or by a player", read::game)
        .needs(ArgumentKind::Player, "N | ROUND.BOARD | NAME | next | prev", "game 5.12"),
    verb("save", "Write the game as PGN; in the file it came from, the other games stay as they are",
        |text| Ok(match text {
            "" => Command::Games(Games::Save),
            "--utf8" => Command::Games(Games::SaveAsUtf8),
            _ => Command::Path(Path::Save(path(text)?)),
        }))
        .may_take(ArgumentKind::Path, "[FILE | --utf8]", "save game.pgn"),
    verb("append", "Add the game to the end of a file",
        |text| Ok(Command::Path(Path::Append(path(text)?))))
        .needs(ArgumentKind::Path, "FILE", "append season.pgn"),
    verb("export", "Write the game, or after `find` the matches, in any format", read::export)
        .may_take(ArgumentKind::Path, "[game | matches] [[--to] FORMAT] [[-o] FILE]", "export game.html"),
    verb("reload", "Take the game as its file now has it", |_| Ok(Command::Games(Games::Reload))),
    verb("encoding", "Read the open file again in another encoding",
        |text| Ok(Command::Games(Games::Encoding(value(text)?))))
        .needs(NUMBER, "NAME", "encoding windows-1250"),
];

/// The program's own commands, with the same flags.
#[rustfmt::skip]
const WHOLE_FILE: &[Verb] = &[
    verb("stats", "Count the open file's games; --help lists the flags", |text| read::program("stats", text))
        .may_take(ArgumentKind::Text, "[PATH] [FLAGS]", "stats --by year"),
    verb("event", "Give its standings, crosstable and faults; --help lists the flags", |text| read::program("event", text))
        .may_take(ArgumentKind::Text, "[PATH] [FLAGS]", "event"),
    verb("watch", "Raise alerts as it grows, until Ctrl-C; --help lists the flags", |text| read::program("watch", text))
        .may_take(ArgumentKind::Text, "[PATH] [FLAGS]", "watch --once"),
    verb("review", "Look across a player's games in it; --help lists the flags", |text| read::program("review", text))
        .may_take(ArgumentKind::Text, "[PATH] --player NAME [FLAGS]", "review --player Morphy"),
    verb("puzzles", "Make puzzles from its games; --help lists the flags", |text| read::program("puzzles", text))
        .may_take(ArgumentKind::Text, "[PATH] [FLAGS]", "puzzles --missed -o missed.pgn"),
    verb("index", "Add its games to a database; --help lists the flags", |text| read::program("index", text))
        .may_take(ArgumentKind::Text, "[PATH] --db FILE [FLAGS]", "index --db games.db"),
];

#[rustfmt::skip]
const GENERAL: &[Verb] = &[
    verb("language", "Read piece letters in another language, such as de, fr, es or en",
        |text| Ok(Command::Player(Player::Language(value(text)?))))
        .needs(NUMBER, "CODE", "language de"),
    verb("settings", "Show what the settings file and the environment set", |text| read::program("settings", text)),
    verb("web", "Serve this game to a browser on this machine", |_| Ok(Command::Serve)),
    verb("help", "List the commands, or explain one", help)
        .may_take(ArgumentKind::Verb, "[COMMAND]", "help claim").or(&["?"]),
    verb("quit", "Leave; so does Ctrl-D", |_| Ok(Command::Quit)).or(&["q", "exit"]),
];
