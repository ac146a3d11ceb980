//! Changing what a move's comments say to people, and what they say to programs, each without the other.

use super::Notes;
use crate::comment::{commands, without_commands, without_engine_figures};

fn replace_prose(comments: &mut Vec<String>, prose: &str) {
    let kept = comments.iter().flat_map(|it| commands(it).map(|(_, _, place)| &it[place]));
    let comment = Vec::from_iter(kept.chain([prose.trim()])).join(" ").trim().to_owned();
    *comments = Vec::from_iter((!comment.is_empty()).then_some(comment));
}

impl Notes {
    /// Replaces the text after the move. Commands such as `[%clk]` stay.
    pub fn set_prose(&mut self, prose: &str) {
        replace_prose(&mut self.after, prose);
    }

    /// The same for the text before the move.
    pub fn set_preface(&mut self, prose: &str) {
        replace_prose(&mut self.before, prose);
    }

    /// Writes `[%name argument]` in the place of any such command, or with `None` only removes those. A
    /// score or a time in an engine's own form goes with `eval` or `emt`. It is false, and nothing
    /// changes, if that would not be read back as this command.
    pub fn set_command(&mut self, name: &str, argument: Option<&str>) -> bool {
        let command = argument.map(|argument| format!("[%{name} {argument}]"));
        let is_sound = |command: &str| {
            let found = commands(command).next();
            found.is_some_and(|(found, _, place)| found == name && place == (0..command.len()))
                && !command.contains('}')
        };
        if !command.as_deref().is_none_or(is_sound) {
            return false;
        }
        for comments in [&mut self.before, &mut self.after] {
            comments.retain_mut(|comment| {
                if let Some(rest) = without_engine_figures(comment, name == "eval", name == "emt") {
                    *comment = rest;
                }
                if commands(comment).any(|found| found.0 == name) {
                    *comment = without_commands(comment, |found| found == name);
                }
                !comment.is_empty()
            });
        }
        match (command, self.after.first_mut()) {
            // An engine's figures are only read at the start of a comment.
            (Some(command), Some(first)) if first.starts_with("[%") => {
                first.insert_str(0, &(command + " "))
            }
            (command, _) => self.after.extend(command),
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_and_commands_are_changed_apart() {
        let mut notes = Notes {
            after: vec!["[%clk 0:01:00] Fine".into(), "[%eval 0.3]".into()],
            ..Notes::default()
        };
        notes.set_prose(" Best ");
        assert_eq!(notes.after, ["[%clk 0:01:00] [%eval 0.3] Best"]);
        assert!(notes.set_command("eval", Some("#3")) && notes.set_command("clk", None));
        assert!(
            !notes.set_command("cal", Some("x] [%clk 1")) && !notes.set_command("a b", Some("c"))
        );
        assert_eq!(notes.after, ["[%eval #3] Best"]);
    }
}
