//! What the Laws say about the position: endings, claims and their announcement.

use plycheck_chess::{Color, DrawRule, Move, Outcome, Position, Role};
use plycheck_pgn::replay::DrawClaim;

use super::{ChangeScope, CurrentGame};
use crate::reply::{
    Announcement, Change, ClaimRuling, CommandError, GameStatus, PositionDifference, Reply,
    Termination,
};

impl CurrentGame {
    /// How the game has ended at the cursor, if it has.
    fn end(&self) -> Option<(Termination, Outcome)> {
        match self.game.ending(self.cursor) {
            Some(ending) => {
                Some((Termination::OnBoard(ending), ending.outcome(self.position().turn())))
            }
            None => {
                self.termination.filter(|_| self.is_at_end()).map(|how| (how, self.game.result()))
            }
        }
    }

    /// Whether no further move is due at the cursor.
    pub fn is_over(&self) -> bool {
        self.end().is_some()
    }

    pub fn require_not_over(&self) -> Result<(), CommandError> {
        self.require_position()?;
        if self.is_over() { Err(CommandError::GameOver(self.status())) } else { Ok(()) }
    }

    /// Refuses `what` in the game of a variant.
    pub fn require_standard(&self, what: &'static str) -> Result<(), CommandError> {
        let position = self.position();
        if position.is_variant() {
            Err(CommandError::StandardOnly(what, position.variant()))
        } else {
            Ok(())
        }
    }

    /// A result can only be settled where the game stands.
    pub fn require_game_in_progress(&self) -> Result<(), CommandError> {
        self.require_position()?;
        if self.is_at_end() { self.require_not_over() } else { Err(CommandError::NotAtEnd) }
    }

    /// Whether the players, rather than the position, have ended the game at the cursor.
    pub fn is_concluded_by_players(&self) -> bool {
        self.end().is_some_and(|(how, _)| !matches!(how, Termination::OnBoard(_)))
    }

    /// Ends the game in a way that can be taken back.
    pub fn end_game(&mut self, change: Change, how: Termination, result: Outcome) -> Reply {
        self.change(change, ChangeScope::Result, |current| current.conclude(how, result));
        Reply::of(self.status())
    }

    /// The claims open to the player to move.
    pub fn claims(&self) -> Vec<DrawClaim> {
        if self.is_over() { Vec::new() } else { self.game.draw_claims(self.cursor) }
    }

    /// What the players need to be told in this position.
    pub(super) fn announcements(&self) -> Vec<Announcement> {
        if let Some((how, result)) = self.end() {
            return vec![Announcement::Over(how, result)];
        }
        let (position, side) = (self.position(), self.position().turn());
        let check = position.is_check().then_some(Announcement::Check(side));
        let claims = self.claims().into_iter().map(|claim| {
            Announcement::CanClaim(side, claim.rule, claim.declared.map(|mv| position.san(mv)))
        });
        let offer = self.offer.filter(|_| self.is_at_end()).map(Announcement::Offer);
        check.into_iter().chain(claims).chain(offer).collect()
    }

    pub fn status(&self) -> GameStatus {
        let turn = (!self.is_over()).then(|| self.position().turn());
        let recorded = self.closing_result().filter(|_| turn.is_some());
        GameStatus { turn, recorded, announcements: self.announcements() }
    }

    /// The result that the game came with, if the cursor is at its end.
    pub fn closing_result(&self) -> Option<Outcome> {
        let result = self.game.result();
        let has_moves = self.game.parent(self.cursor).is_some();
        (self.is_closed && has_moves && result != Outcome::Unknown && self.is_at_end())
            .then_some(result)
    }

    /// Plays the declared move, if there is one, and rules on the position.
    pub fn rule_on_claim(&mut self, declared: Option<Move>) -> Reply {
        let claimant = self.position().turn();
        let rule = |current: &mut CurrentGame| {
            declared.into_iter().for_each(|mv| current.play(mv));
            // Mate, or an automatic draw, leaves nothing to rule on.
            let ruling =
                (!current.is_over()).then(|| current.examine(claimant, declared.is_some()))?;
            if let Some(rule) = ruling.upheld.filter(|_| ruling.at_end) {
                let how = Termination::Claimed { side: claimant, rule, declared: ruling.declared };
                current.conclude(how, Outcome::Draw);
            }
            Some(ruling)
        };
        let ruling = match declared.is_some() || self.claim_without_move().is_some() {
            true => {
                let change = Change::Claim(declared.map(|mv| self.position().numbered_san(mv)));
                self.change(change, ChangeScope::ChildrenOf(self.cursor), rule)
            }
            false => Some(self.examine(claimant, false)),
        };
        Reply::default().and_each(ruling).then(self.show_cursor())
    }

    /// The ground for a claim that needs no move.
    pub fn claim_without_move(&self) -> Option<DrawRule> {
        self.claims().into_iter().find(|claim| claim.declared.is_none()).map(|claim| claim.rule)
    }

    fn examine(&self, claimant: Color, declared: bool) -> ClaimRuling {
        let (line, position) = (self.line(), self.position());
        let stood = line.occurrences(position, line.plies()).into_iter().chain([line.plies()]);
        let counts_moves = position.variant().has_irreversible_captures();
        let quiet_plies = counts_moves.then(|| position.halfmove_clock());
        let since = quiet_plies.map_or(0, |quiet| line.plies().saturating_sub(quiet));
        let look_alikes = line.positions_from(since).filter_map(|(ply, earlier)| {
            difference(&earlier, position).map(|how| (line.when(ply), how))
        });
        ClaimRuling {
            claimant,
            declared,
            upheld: self.claim_without_move(),
            at_end: self.is_at_end(),
            occurrences: stood.map(|ply| line.when(ply)).collect(),
            look_alikes: look_alikes.collect(),
            quiet_plies,
        }
    }
}

/// Why two positions with the same placement are not the same; `None` if they are, or look different.
fn difference(earlier: &Position, now: &Position) -> Option<PositionDifference> {
    let alike = Color::ALL.iter().all(|&side| {
        Role::ALL.iter().all(|&role| earlier.pieces(side, role) == now.pieces(side, role))
    });
    if !alike {
        None
    } else if earlier.turn() != now.turn() {
        Some(PositionDifference::Turn(earlier.turn()))
    } else if let Some(rook) = (earlier.castling_rooks() ^ now.castling_rooks()).first() {
        Some(PositionDifference::Castling(earlier.piece_at(rook)?.color, rook))
    } else if Color::ALL.iter().any(|&side| earlier.checks_given(side) != now.checks_given(side)) {
        Some(PositionDifference::Checks)
    } else if earlier.pocket(Color::White) != now.pocket(Color::White)
        || earlier.promoted() != now.promoted()
    {
        Some(PositionDifference::Pockets)
    } else {
        let square = earlier.en_passant().filter(|_| now.en_passant().is_none())?;
        Some(PositionDifference::EnPassant(earlier.turn(), square))
    }
}
