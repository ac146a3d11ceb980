//! What the Laws say about the position: endings, claims and their announcement.

use plycheck_chess::{Color, DrawRule, Move, Outcome, Position, Role};
use plycheck_pgn::replay::DrawClaim;

use super::{Scoresheet, Touched};
use crate::reply::{
    Announcement, ClaimRuling, Conclusion, Deed, Difference, Refusal, Reply, Standing,
};

impl Scoresheet {
    /// How the game has ended at the cursor, if it has.
    fn end(&self) -> Option<(Conclusion, Outcome)> {
        match self.game.ending(self.cursor) {
            Some(ending) => {
                Some((Conclusion::OnBoard(ending), ending.outcome(self.position().turn())))
            }
            None => {
                self.conclusion.filter(|_| self.is_at_end()).map(|how| (how, self.game.result()))
            }
        }
    }

    /// Whether no further move is due at the cursor.
    pub fn is_over(&self) -> bool {
        self.end().is_some()
    }

    pub fn require_not_over(&self) -> Result<(), Refusal> {
        self.require_position()?;
        if self.is_over() { Err(Refusal::GameOver(self.standing())) } else { Ok(()) }
    }

    /// A result can only be settled where the game stands.
    pub fn require_game_in_progress(&self) -> Result<(), Refusal> {
        self.require_position()?;
        if self.is_at_end() { self.require_not_over() } else { Err(Refusal::NotAtEnd) }
    }

    /// Whether the players, rather than the position, have ended the game at the cursor.
    pub fn is_concluded_by_players(&self) -> bool {
        self.end().is_some_and(|(how, _)| !matches!(how, Conclusion::OnBoard(_)))
    }

    /// Ends the game in a way that can be taken back.
    pub fn end_game(&mut self, deed: Deed, how: Conclusion, result: Outcome) -> Reply {
        self.change(deed, Touched::Result, |sheet| sheet.conclude(how, result));
        Reply::of(self.standing())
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

    pub fn standing(&self) -> Standing {
        let turn = (!self.is_over()).then(|| self.position().turn());
        let recorded = self.closing_result().filter(|_| turn.is_some());
        Standing { turn, recorded, announcements: self.announcements() }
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
        let rule = |sheet: &mut Scoresheet| {
            declared.into_iter().for_each(|mv| sheet.play(mv));
            // Mate, or an automatic draw, leaves nothing to rule on.
            let ruling = (!sheet.is_over()).then(|| sheet.examine(claimant, declared.is_some()))?;
            if let Some(rule) = ruling.upheld.filter(|_| ruling.at_end) {
                let how = Conclusion::Claimed { side: claimant, rule, declared: ruling.declared };
                sheet.conclude(how, Outcome::Draw);
            }
            Some(ruling)
        };
        let ruling = match declared.is_some() || self.standing_claim().is_some() {
            true => {
                let deed = Deed::Claim(declared.map(|mv| self.position().numbered(mv)));
                self.change(deed, Touched::ChildrenOf(self.cursor), rule)
            }
            false => Some(self.examine(claimant, false)),
        };
        Reply::default().and_each(ruling).then(self.arrive())
    }

    /// The ground for a claim that needs no move.
    pub fn standing_claim(&self) -> Option<DrawRule> {
        self.claims().into_iter().find(|claim| claim.declared.is_none()).map(|claim| claim.rule)
    }

    fn examine(&self, claimant: Color, declared: bool) -> ClaimRuling {
        let (line, position) = (self.game.line_to(self.cursor), self.position());
        let stood = line.occurrences(position, line.plies()).into_iter().chain([line.plies()]);
        let quiet_plies = position.halfmove_clock();
        let look_alikes = line.positions_from(line.plies().saturating_sub(quiet_plies)).filter_map(
            |(ply, earlier)| difference(&earlier, position).map(|how| (line.when(ply), how)),
        );
        ClaimRuling {
            claimant,
            declared,
            upheld: self.standing_claim(),
            at_end: self.is_at_end(),
            occurrences: stood.map(|ply| line.when(ply)).collect(),
            look_alikes: look_alikes.collect(),
            quiet_plies,
        }
    }
}

/// Why two positions with the same placement are not the same; `None` if they are, or look different.
fn difference(earlier: &Position, now: &Position) -> Option<Difference> {
    let alike = Color::ALL.iter().all(|&side| {
        Role::ALL.iter().all(|&role| earlier.pieces(side, role) == now.pieces(side, role))
    });
    if !alike {
        None
    } else if earlier.turn() != now.turn() {
        Some(Difference::Turn(earlier.turn()))
    } else if let Some(rook) = (earlier.castling_rooks() ^ now.castling_rooks()).first() {
        Some(Difference::Castling(earlier.piece_at(rook)?.color, rook))
    } else {
        let square = earlier.en_passant().filter(|_| now.en_passant().is_none())?;
        Some(Difference::EnPassant(earlier.turn(), square))
    }
}
