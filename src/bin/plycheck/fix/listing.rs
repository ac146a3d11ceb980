//! What `fix` says about each game, and its questions.

use std::io::{self, Write};

use plycheck::{Action, Code, Finding, Severity};
use plycheck_chess::notation::{count, move_label};
use plycheck_pgn::grammar::printable;
use plycheck_pgn::internal::SuggestionExt;
use plycheck_verify::fix::{Change, FixListener, FixStatus, GameFix, GameInFile};

use crate::terminal::{Theme, View};

/// Lists the changes on standard output. It asks on standard error, and reads the answers from
/// standard input.
pub struct ChangeList<'a> {
    pub out: &'a mut dyn Write,
    pub theme: Theme,
    /// Whether the user wants questions.
    pub is_choosing: bool,
}

impl ChangeList<'_> {
    /// The players, the error, the board and the numbered repairs.
    fn question(
        &self,
        place: &str,
        title: &str,
        error: &Finding,
        doubt: Option<&Finding>,
    ) -> String {
        let mut lines =
            vec![String::new(), self.theme.bold(format_args!("{place}, {}", printable(title)))];
        lines.extend(
            [Some(error), doubt].into_iter().flatten().map(|it| printable(&it.message).into()),
        );
        if let Some(scene) = &error.board {
            lines.push(View::of_scene(scene).text(self.theme).trim_end_matches('\n').to_owned());
        }
        for (number, suggestion) in (1..).zip(&error.suggestions) {
            let number = self.theme.bold(format_args!("{number})"));
            lines.push(format!("  {number} {}", suggestion.message));
        }
        lines.join("\n") + "\n"
    }
}

impl FixListener for ChangeList<'_> {
    fn fixed(&mut self, game: GameInFile<'_>, game_fix: &GameFix) -> io::Result<()> {
        let mut text = String::new();
        let mut say = |line: u64, sentence: String| {
            text += &format!("{}: {sentence}\n", place(game, line));
        };
        for (line, change) in &game_fix.changes {
            say(*line, describe(change));
        }
        if let Some((line, error)) = &game_fix.error_left {
            let label = self.theme.severity(Severity::Error, "not repaired");
            let doubt = game_fix.doubt.as_ref().map(|(_, doubt)| doubt);
            say(*line, format!("{label}: {}{}", printable(&error.message), advice(error, doubt)));
        }
        if let Some((line, doubt)) =
            game_fix.doubt.as_ref().filter(|_| game_fix.status != FixStatus::Broken)
        {
            let label = self.theme.severity(Severity::Warning, "not renumbered");
            say(
                *line,
                format!("{label}: {}; --close-gaps renumbers it", printable(&doubt.message)),
            );
        }
        self.out.write_all(text.as_bytes())
    }

    fn is_choosing(&self) -> bool {
        self.is_choosing
    }

    fn choose(
        &mut self,
        game: GameInFile<'_>,
        title: &str,
        stuck: &GameFix,
    ) -> io::Result<Option<usize>> {
        let Some((line, error)) = stuck.error_left.as_ref().filter(|_| self.is_choosing) else {
            return Ok(None);
        };
        self.out.flush()?;
        let doubt = stuck.doubt.as_ref().map(|(_, doubt)| doubt);
        write!(io::stderr(), "{}", self.question(&place(game, *line), title, error, doubt))?;
        let choices = error.suggestions.len();
        let numbers = if choices == 1 { "1".to_owned() } else { format!("1-{choices}") };
        while self.is_choosing {
            write!(io::stderr(), "Apply {numbers}, s to skip, q to skip all the rest [s]: ")?;
            let mut answer = String::new();
            if io::stdin().read_line(&mut answer)? == 0 {
                writeln!(io::stderr())?;
                answer.push('q');
            }
            let answer = answer.trim().to_ascii_lowercase();
            match (answer.as_str(), answer.parse::<usize>()) {
                ("" | "s" | "skip", _) => break,
                ("q" | "quit", _) => self.is_choosing = false,
                (_, Ok(number)) if (1..=choices).contains(&number) => return Ok(Some(number - 1)),
                _ => {}
            }
        }
        Ok(None)
    }
}

fn place(game: GameInFile<'_>, line: u64) -> String {
    format!("{}:{}: game {}", printable(game.file), game.line + line, game.number)
}

fn advice(error: &Finding, doubt: Option<&Finding>) -> String {
    match (doubt, &error.suggestions[..]) {
        (Some(doubt), _) => format!("; {}", printable(&doubt.message)),
        (None, [only]) => format!("; {}", only.message),
        (None, all @ [best, ..]) => format!("; {} (best of {})", best.message, all.len()),
        (None, []) if error.code == Code::ResultContradictsBoard => "; --results changes it".into(),
        (None, []) => String::new(),
    }
}

fn describe(change: &Change) -> String {
    match change {
        Change::Repair(link) => {
            let (position, old, new) = (&link.edit().position, &link.edit().written, &link.san);
            match link.action {
                Action::Insert => format!("{} is put in", move_label(position, new)),
                Action::Delete => format!("{old} is taken out"),
                _ => format!("{} is now {new}", move_label(position, old)),
            }
        }
        Change::Renumbering(places) => {
            format!("renumbered from here on, in {}", count(*places, "place"))
        }
        Change::Spelling { position, old, new } => {
            format!("{} is now written {new}", move_label(position, old))
        }
        Change::Sign { old, new } => format!("`{old}` is now written {new}"),
        Change::Filler(old) => format!("`{old}` is taken out"),
        Change::Aside(old) => format!("`{old}` is now a comment"),
        Change::ResultTag(old, new) => format!("the Result tag {old} is now {new}"),
        Change::Marker(old, new) => format!("the closing {old} is now {new}"),
        Change::OldResultKept => "a comment holds the old result".into(),
        Change::NewMarker(new) => format!("the moves now close with {new}"),
    }
}
