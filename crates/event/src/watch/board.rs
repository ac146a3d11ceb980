//! One board of a round in progress, and what an arbiter should know about it now.

use std::hash::{Hash, Hasher};
use std::time::Duration;

use plycheck_chess::notation::count;
use plycheck_chess::{Color, DrawRule, Position};
use plycheck_pgn::check::{GameClocks, Status, Verifier};
use plycheck_pgn::comment::ClockTime;
use plycheck_pgn::finding::{Code, Finding, Span};
use plycheck_pgn::grammar::Decoder;
use plycheck_pgn::internal::{FindingExt, ReportExt};
use plycheck_pgn::replay::Line;
use xxhash_rust::xxh3::Xxh3;

use super::clocks;
use crate::checks::excuse_forfeit;
use crate::game::known_tag;
use crate::names::name_key;
use crate::{GameScore, RoundLabel};

/// Which game it is, as its tags say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoardTitle {
    /// The Round tag, as it is written.
    pub round: String,
    /// The round and the board.
    pub label: RoundLabel,
    /// White's and Black's names.
    pub players: [String; 2],
}

/// A game as a broadcast last showed it.
#[derive(Clone, Debug)]
pub struct LiveBoard {
    /// Which game it is.
    pub title: BoardTitle,
    /// How far the main line replays.
    pub plies: u32,
    /// The last of those moves, with its number.
    pub last_move: Option<String>,
    /// White's and Black's clocks after their last moves.
    pub clocks: [Option<ClockTime>; 2],
    /// The result so far.
    pub score: GameScore,
    pub(super) fide_ids: [Option<u64>; 2],
    /// What the clocks showed after the first move, where no time control says what they should.
    pub(super) unchecked_start: Option<ClockTime>,
    /// While it is in play: how long the next move can take, and the position that waits for it.
    pub(super) longest_wait: Option<(Duration, Position)>,
    /// Those that its own text shows.
    pub(super) conditions: Vec<BoardCondition>,
    /// Those that the passing of time or the other boards show.
    pub(super) outer_conditions: Vec<BoardCondition>,
}

/// Something that holds on a board and is worth an alert.
#[derive(Clone, Debug)]
pub(super) struct BoardCondition {
    pub finding: Finding,
    /// It stays the same while the game goes on, and differs if other moves led here.
    pub identity: u64,
    /// Whether a file that was caught in the middle of a rewrite could seem to show it.
    pub needs_confirming: bool,
}

impl BoardCondition {
    /// One that is news once for each `occasion`, whatever moves follow.
    pub fn lasting(code: Code, occasion: impl Hash, message: String) -> BoardCondition {
        let finding = Finding::new(code, Span::default(), message);
        BoardCondition { finding, identity: digest((code, occasion)), needs_confirming: false }
    }

    fn flag_fall(position: &Position, side: Color, ply: u32, sign: &str) -> BoardCondition {
        let message = format!("{side}'s flag {sign}; {}", clocks::ruling(position, side));
        let mut condition =
            BoardCondition::lasting(Code::FlagFall, (side, position.move_number()), message);
        condition.finding.ply = Some(ply);
        condition
    }
}

/// What tells one game from the others while its board, moves and result change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct BoardKey {
    pub round: Option<u32>,
    pub players: [Vec<String>; 2],
    /// How many games with the same round and players come before it in its file.
    pub twins: usize,
}

impl LiveBoard {
    /// For the game `text`, which `verifier` has checked last.
    pub(super) fn of(text: &[u8], verifier: &mut Verifier) -> LiveBoard {
        excuse_forfeit(text, &mut verifier.report);
        let clocks = GameClocks::read(text, verifier);
        clocks.check(text, verifier);
        let (report, line) = (&verifier.report, &verifier.line);
        let decoder = Decoder::new(text, verifier.options.encoding);
        let tag = |name: &str| known_tag(&decoder, report.tags(), name);
        let shown = |name: &str| tag(name).unwrap_or_else(|| "?".into());
        let label = RoundLabel::parse(tag("Round").as_deref(), tag("Board").as_deref());
        let score = GameScore::of(report);
        let last = line.moves().last().map(|mv| line.position(line.plies() - 1).numbered_san(mv));
        let is_in_play = score == GameScore::Open && report.complete && report.ending.is_none();
        let is_from_start = line.start.half_moves() == 0;
        let wait = clocks::longest_wait(&clocks, line.end.turn(), line.end.move_number());
        let mut conditions = conditions(verifier, score);
        let unconfirmed = |condition| BoardCondition { needs_confirming: true, ..condition };
        for side in Color::ALL.into_iter().filter(|_| is_in_play) {
            if clocks.left(side) == Some(ClockTime::ZERO) {
                let fall = BoardCondition::flag_fall(
                    &line.end,
                    side,
                    report.plies,
                    "has fallen, by its clock",
                );
                conditions.push(unconfirmed(BoardCondition {
                    identity: digest((Code::FlagFall, side)),
                    ..fall
                }));
            }
        }
        if let Some(cause) = clocks::wrong_setting(&clocks).filter(|_| is_from_start) {
            // The tag is the same on every board, so the clock is the likelier to be wrong.
            conditions.retain(|it| it.finding.tag.as_deref() != Some("TimeControl"));
            let message = format!("{cause}; check the setting (Article 6.10)");
            conditions.push(unconfirmed(BoardCondition::lasting(
                Code::WrongTimeControl,
                0,
                message,
            )));
        }
        LiveBoard {
            fide_ids: ["WhiteFideId", "BlackFideId"].map(|name| tag(name)?.parse().ok()),
            unchecked_start: clocks::starting_time(&clocks)
                .filter(|_| is_from_start && clocks.control().is_none()),
            longest_wait: wait.filter(|_| is_in_play).map(|wait| (wait, line.end)),
            outer_conditions: Vec::new(),
            title: BoardTitle {
                round: shown("Round"),
                label,
                players: ["White", "Black"].map(shown),
            },
            plies: report.plies,
            last_move: last,
            clocks: Color::ALL.map(|side| clocks.left(side)),
            score,
            conditions,
        }
    }

    pub(super) fn key(&self) -> BoardKey {
        let players = self.title.players.each_ref().map(|name| name_key(name));
        BoardKey { round: self.title.label.number, players, twins: 0 }
    }

    /// What holds on the board now and has been raised as an alert.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.confirmed().map(|condition| &condition.finding)
    }

    pub(super) fn confirmed(&self) -> impl Iterator<Item = &BoardCondition> {
        self.conditions.iter().chain(&self.outer_conditions).filter(|it| !it.needs_confirming)
    }

    /// A broadcast's clocks do not run, so a flag that falls during a move shows only as a silence.
    pub(super) fn overdue(&self, waited: Duration) -> Option<BoardCondition> {
        let (_, position) = self.longest_wait.as_ref().filter(|(longest, _)| waited > *longest)?;
        let side = position.turn();
        let left = self.clocks[side as usize].filter(|&left| left > ClockTime::ZERO)?;
        let sign = format!("may have fallen, since no move has come in the {left} that were left");
        Some(BoardCondition::flag_fall(position, side, self.plies, &sign))
    }
}

pub(super) fn digest(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn conditions(verifier: &Verifier, score: GameScore) -> Vec<BoardCondition> {
    let (report, line) = (&verifier.report, &verifier.line);
    // While a game goes on, a move may come a moment before its clock time.
    let is_early =
        |finding: &Finding| finding.code == Code::ResultSignal && score == GameScore::Open;
    let findings =
        report.findings.iter().filter(|finding| !finding.variation && !is_early(finding));
    let mut conditions: Vec<BoardCondition> = findings
        .map(|finding| {
            let identity = identity(finding, line);
            BoardCondition { finding: finding.clone(), identity, needs_confirming: true }
        })
        .collect();
    if score == GameScore::Open && report.final_position.is_some() {
        let needs_confirming = report.status != Status::Valid;
        let condition =
            |(finding, identity)| BoardCondition { finding, identity, needs_confirming };
        match game_over(verifier) {
            Some(over) => conditions.push(condition(over)),
            None if report.complete => conditions.extend(claims(verifier).map(condition)),
            None => {}
        }
    }
    conditions
}

fn identity(finding: &Finding, line: &Line) -> u64 {
    let moves = line.moves().take(finding.ply.unwrap_or(0) as usize).collect::<Vec<_>>();
    // Other messages count the moves that follow, so they change as the game goes on.
    let is_settled = finding.ply.is_none() || finding.code == Code::ResultContradictsBoard;
    let rule = finding.claim.as_ref().map(|claim| claim.rule);
    // A missed claim is a note until the game is lost, and is news again then.
    digest((
        finding.code,
        finding.severity as u8,
        moves,
        &finding.move_text,
        rule,
        is_settled.then_some(&finding.message),
    ))
}

fn at_ply(code: Code, ply: u32, message: String) -> Finding {
    let mut finding = Finding::new(code, Span::default(), message);
    finding.ply = Some(ply);
    finding
}

fn game_over(verifier: &Verifier) -> Option<(Finding, u64)> {
    let line = &verifier.line;
    let (ply, ending) = line.first_ending(verifier.laws, 0)?;
    let outcome = ending.outcome(line.position(ply).turn());
    let sequel = match line.plies() - ply {
        0 => "it has no result yet".to_owned(),
        later => format!("play has gone on for {}", count(later, "half-move")),
    };
    let message = format!(
        "the game ended {} by {}, which makes it {outcome}; {sequel}",
        line.when(ply),
        ending.describe()
    );
    let mut finding = at_ply(Code::GameOver, ply, message);
    finding.ended_by = Some(ending);
    let identity = identity(&finding, line);
    Some((finding, identity))
}

fn claims(verifier: &Verifier) -> impl Iterator<Item = (Finding, u64)> {
    let (line, end) = (&verifier.line, verifier.line.end);
    line.claims(verifier.laws).into_iter().map(move |claim| {
        let how = match claim.declared {
            Some(mv) => format!("by declaring {}", end.numbered_san(mv)),
            None => format!("before playing move {}", end.move_number()),
        };
        let rule = claim.rule.describe(claim.declared.is_some());
        let message = format!("{} can claim a draw under {rule} {how}", end.turn());
        let mut finding = at_ply(Code::ClaimAvailable, line.plies(), message);
        finding.move_text = claim.declared.map(|mv| end.san(mv));
        // The fifty-move claim stays open from move to move, and that is news only once for a side.
        let occasion = match claim.rule {
            DrawRule::Threefold => end.key().0,
            DrawRule::FiftyMoves => end.half_moves().wrapping_sub(end.halfmove_clock()).into(),
        };
        (finding, digest((claim.rule, end.turn(), occasion)))
    })
}
