//! An engine in a process of its own, spoken to by the Universal Chess Interface.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use plycheck_chess::{Color, Position, Variant, Wing};
use plycheck_pgn::grammar::{printable, quote};
use plycheck_pgn::replay::Line;

use super::multi_pv::{MultiPv, legal};
use super::options::{CHESS960, LINES, VARIANT};
use super::process::Process;
use super::protocol::{UciLine, parse};
use super::{
    Engine, EngineError, EngineErrorKind, EngineOption, Limit, OfferedOption, OptionKind, Variation,
};

/// Past its time, and again after `stop`.
const GRACE: Duration = Duration::from_secs(2);
/// A search to a depth or a node count is stopped after this long without reaching a further depth.
const STALL: Duration = Duration::from_secs(15);
const MOST_OPTIONS: usize = 1000;
/// What an engine may do in a game and must not in analysis: a book move comes without a score.
const FOR_ANALYSIS: [&str; 5] = [
    "OwnBook=false",
    "Use Book=false",
    "UseBook=false",
    "UCI_LimitStrength=false",
    "UCI_AnalyseMode=true",
];

pub(super) struct Uci {
    process: Process,
    name: String,
    options: Vec<OfferedOption>,
    wait: Duration,
    /// The values that MultiPV and UCI_Chess960 have now.
    lines: usize,
    chess960: bool,
    /// What UCI_Variant has been set to, if it has.
    variant: Option<Variant>,
}

impl Uci {
    pub fn start(
        program: &Path,
        given: &[EngineOption],
        wait: Duration,
    ) -> Result<Uci, EngineError> {
        let process = Process::spawn(program)
            .map_err(|cause| EngineError::Start { program: program.to_owned(), cause })?;
        let mut engine = Uci {
            process,
            name: printable(&program.display().to_string()).into_owned(),
            options: Vec::new(),
            wait,
            lines: 1,
            chess960: false,
            variant: None,
        };
        engine.handshake(given).map_err(|kind| engine.error(kind))?;
        engine.new_game()?;
        Ok(engine)
    }

    fn handshake(&mut self, given: &[EngineOption]) -> Result<(), EngineErrorKind> {
        self.exchange("uci", &UciLine::UciOk)?;
        for option in FOR_ANALYSIS.iter().filter_map(|text| text.parse::<EngineOption>().ok()) {
            let is_given = given.iter().any(|given| given.is_called(&option.name));
            if let Some(command) = option.command(&self.options).ok().filter(|_| !is_given) {
                self.process.send(&command);
            }
        }
        for option in given {
            let command = option.command(&self.options)?;
            // These follow from each search.
            if ![LINES, CHESS960, VARIANT].iter().any(|name| option.is_called(name)) {
                self.process.send(&command);
            }
        }
        Ok(())
    }

    fn error(&self, kind: EngineErrorKind) -> EngineError {
        EngineError::Failed { engine: self.name.clone(), kind }
    }

    fn exchange(
        &mut self,
        command: &'static str,
        answer: &UciLine<'_>,
    ) -> Result<(), EngineErrorKind> {
        self.process.send(command);
        let started = Instant::now();
        while started.elapsed() < self.wait {
            match self.process.poll()?.as_deref().and_then(parse) {
                Some(UciLine::Name(name)) => {
                    self.name = quote(printable(&name).as_bytes(), None);
                }
                Some(UciLine::Option(option)) if self.options.len() < MOST_OPTIONS => {
                    self.options.push(option);
                }
                line if line.as_ref() == Some(answer) => return Ok(()),
                _ => {}
            }
        }
        Err(EngineErrorKind::Silent { command, wait: self.wait })
    }

    fn offered(&self, name: &str) -> Option<&OptionKind> {
        let option = self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))?;
        Some(&option.kind)
    }

    fn choose_variant(&mut self, variant: Variant) -> Result<(), EngineErrorKind> {
        let is_its_name = |name: &&String| name.parse() == Ok(variant);
        let option = self.options.iter().find(|option| option.name.eq_ignore_ascii_case(VARIANT));
        let name = match option {
            None if variant == Variant::Standard => return Ok(()),
            None => None,
            _ if self.variant == Some(variant) => return Ok(()),
            Some(option) if self.variant.is_none() && is_its_name(&&option.default) => {
                return Ok(());
            }
            Some(OfferedOption { kind: OptionKind::Choice(names), default, .. }) => {
                // An engine may have a name of its own for standard chess.
                let usual = Some(default)
                    .filter(|it| variant == Variant::Standard && it.parse::<Variant>().is_err());
                names.iter().find(is_its_name).or(usual).map(String::as_str)
            }
            Some(_) => Some(variant.uci_name()),
        };
        let name = name.ok_or(EngineErrorKind::NoVariant(variant))?;
        self.process.send(&format!("setoption name {VARIANT} value {name}"));
        self.process.send("ucinewgame");
        self.variant = Some(variant);
        self.exchange("isready", &UciLine::ReadyOk)
    }

    fn configure(&mut self, lines: usize, chess960: bool) -> Result<(), EngineErrorKind> {
        if chess960 && self.offered(CHESS960).is_none() {
            return Err(EngineErrorKind::NoChess960);
        }
        let lines = match self.offered(LINES) {
            Some(&OptionKind::Number(_, most)) => lines.min(most.max(1) as usize),
            _ => 1,
        };
        if (lines, chess960) == (self.lines, self.chess960) {
            return Ok(());
        }
        if std::mem::replace(&mut self.lines, lines) != lines {
            self.process.send(&format!("setoption name {LINES} value {lines}"));
        }
        if std::mem::replace(&mut self.chess960, chess960) != chess960 {
            self.process.send(&format!("setoption name {CHESS960} value {chess960}"));
        }
        self.exchange("isready", &UciLine::ReadyOk)
    }

    fn search(
        &mut self,
        game: &Line,
        limit: Limit,
        lines: usize,
        stop: &AtomicBool,
    ) -> Result<Vec<Variation>, EngineErrorKind> {
        self.choose_variant(game.end.variant())?;
        self.configure(lines, game.end.is_chess960())?;
        self.process.send(&position_command(game));
        let (go, allowed, deepest) = match limit {
            Limit::Depth(depth) => (format!("go depth {depth}"), STALL, depth),
            Limit::Nodes(nodes) => (format!("go nodes {nodes}"), STALL, u8::MAX),
            Limit::Time(time) => {
                (format!("go movetime {}", time.as_millis().max(1)), time + GRACE, 0)
            }
        };
        self.process.send(&go);
        let mut multi_pv = MultiPv::new(game.end, self.lines);
        let (mut deadline, mut stopped, mut depth) = (Instant::now() + allowed, false, 0);
        loop {
            if stopped && Instant::now() > deadline {
                return Err(EngineErrorKind::Hung);
            }
            if !stopped && (stop.load(Ordering::Relaxed) || Instant::now() > deadline) {
                self.process.send("stop");
                (stopped, deadline) = (true, Instant::now() + GRACE);
            }
            match self.process.poll()?.as_deref().and_then(parse) {
                Some(UciLine::BestMove(text)) => return multi_pv.finish(legal(&game.end, text)?),
                Some(UciLine::Info(info)) => {
                    let reached = info.depth.unwrap_or(0);
                    if !stopped && depth < reached && reached <= deepest.into() {
                        (depth, deadline) = (reached, Instant::now() + STALL);
                    }
                    multi_pv.record(&info)?;
                }
                _ => {}
            }
        }
    }
}

/// The game with its moves, so that the engine sees repetitions. UCI has no null move in a game,
/// so the history starts after the last one.
fn position_command(game: &Line) -> String {
    let from = game.steps.iter().rposition(|step| step.mv.is_null()).map_or(0, |at| at as u32 + 1);
    let start = game.position(from);
    let mut command = match start == Position::default() {
        true => "position startpos".into(),
        false => format!("position fen {}", engine_fen(&start)),
    };
    for (index, mv) in game.moves().skip(from as usize).enumerate() {
        command.push_str(if index == 0 { " moves " } else { " " });
        start.push_uci(mv, &mut command);
    }
    command
}

/// In Chess960 the protocol gives castling rights by the files of the rooks.
fn engine_fen(position: &Position) -> String {
    let fen = position.fen();
    let mut rights = String::new();
    for side in Color::ALL {
        for rook in Wing::ALL.into_iter().filter_map(|wing| position.castling_rook(side, wing)) {
            let file = rook.file().letter();
            rights.push(side.pick(file.to_ascii_uppercase(), file));
        }
    }
    let mut fields: Vec<&str> = fen.split(' ').collect();
    if position.is_chess960() && !rights.is_empty() {
        fields[2] = &rights;
    }
    fields.join(" ")
}

impl Engine for Uci {
    fn name(&self) -> &str {
        &self.name
    }

    fn usual_depth(&self) -> u8 {
        14
    }

    fn options(&self) -> &[OfferedOption] {
        &self.options
    }

    fn new_game(&mut self) -> Result<(), EngineError> {
        self.process.send("ucinewgame");
        self.exchange("isready", &UciLine::ReadyOk).map_err(|kind| self.error(kind))
    }

    fn analyse(
        &mut self,
        game: &Line,
        limit: Limit,
        lines: usize,
        stop: &AtomicBool,
    ) -> Result<Vec<Variation>, EngineError> {
        self.search(game, limit, lines, stop).map_err(|kind| self.error(kind))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chess960_rights_go_out_as_rook_files() {
        let game = Line::new(Position::chess960(0).unwrap(), []);
        assert_eq!(
            position_command(&game),
            "position fen bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1"
        );
        let standard = "r3k2r/8/8/8/8/8/8/R3K2R w Kq - 0 1";
        assert_eq!(engine_fen(&standard.parse().unwrap()), standard);
    }
}
