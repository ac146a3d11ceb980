//! Reads an event's games through the pipeline.

use plycheck_pgn::finding::Finding;
use plycheck_pgn::internal::RecordExt;
use plycheck_pgn::reader::Record;

use super::checks::check_game;
use super::options::{EventError, EventOptions, MOST_GAMES};
use super::{EventFinding, EventGame, Tournament};
use plycheck_io::{Batch, ChunkResult, Monitor, Notice};
use plycheck_query::{ChunkSelector, SelectedItem, Selection};

/// A game or a fault between games, in the order of a chunk.
enum EventPart {
    Game(Box<EventGame>),
    Fault(Box<Finding>),
}

impl Tournament {
    /// Takes the selected games of `batch`, which may name no path, as one event.
    pub fn read(
        batch: &Batch,
        selection: &Selection,
        options: EventOptions,
        monitor: &mut dyn Monitor,
    ) -> Result<Tournament, EventError> {
        if let Some(report) = &options.report
            && let Some(guess) = report.guess.clone()
        {
            monitor.notice(Notice::GuessedEncoding { file: report.file.clone(), guess });
        }
        let (mut games, mut findings) = (Vec::new(), Vec::new());
        let take = |done: ChunkResult<'_, Vec<EventPart>>, _: &mut dyn Monitor| {
            let located = |finding: &Finding, games: Vec<usize>| EventFinding {
                finding: finding.clone(),
                file: Some(done.file.to_owned()),
                games,
                player: None,
            };
            for part in done.output {
                match part {
                    EventPart::Fault(finding) => findings.push(located(&finding, Vec::new())),
                    EventPart::Game(game) if !options.includes(game.round.number) => {}
                    EventPart::Game(mut game) => {
                        game.number = done.games_before_in_input + game.record.number();
                        game.record.add_to_number(done.games_before);
                        done.file.clone_into(&mut game.file);
                        let own = game.record.report().findings.iter();
                        findings.extend(own.map(|finding| located(finding, vec![games.len()])));
                        games.push(*game);
                    }
                }
            }
            if games.len() > MOST_GAMES { Err(EventError::TooManyGames) } else { Ok(()) }
        };
        if !batch.paths.is_empty() {
            selection.run(batch, monitor, parts, take)?;
        }
        Tournament::new(games, findings, options)
    }
}

fn parts(selector: &mut ChunkSelector<'_, '_>) -> Vec<EventPart> {
    let mut parts = Vec::new();
    while let Some(pick) = selector.next() {
        let game = match pick {
            SelectedItem::Match(game, _) => game,
            SelectedItem::Passed(_) => continue,
            SelectedItem::Finding(finding) => {
                parts.push(EventPart::Fault(finding));
                continue;
            }
        };
        let place = selector.walk.place(game.offset);
        let verifier = &mut *selector.walk.verifier;
        check_game(game.text, verifier);
        let (options, report) = (verifier.options, verifier.report.clone());
        let record = Record::new(game.index + 1, place, game.text, options, report);
        parts.push(EventPart::Game(Box::new(EventGame::new(record, &verifier.line))));
    }
    parts
}
