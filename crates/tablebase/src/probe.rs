//! WDL and DTZ as Syzygy defines them.
//!
//! To pack better, a table may store anything where a capture is best, and knows no en passant. So
//! the captures are searched, and for DTZ the pawn moves too.

use plycheck_chess::{Move, Position};

use crate::error::ProbeError;
use crate::folder::Tablebases;
use crate::material::Material;
use crate::table::{StoredDtz, TableKind};
use crate::wdl::Wdl;

impl Tablebases {
    /// Whether the position has so few men that the tables may know it. It reads nothing.
    #[inline]
    pub fn may_have(&self, position: &Position) -> bool {
        position.occupied().len() <= self.most_men() + 1
    }

    /// With one man more than the tables have, all that they can show is a capture that wins.
    fn wins_by_capture(&self, position: &Position) -> bool {
        let wins = |mv| self.wdl(&position.after(mv)) == Ok(Wdl::Loss);
        position
            .legal_moves()
            .into_iter()
            .any(|mv| position.theirs().contains(mv.target()) && wins(mv))
    }

    /// The value for the side to move. The half-move clock plays no part in it.
    pub fn wdl(&self, position: &Position) -> Result<Wdl, ProbeError> {
        Ok(self.checked_search(position, Move::is_capture)?.0)
    }

    /// The half-moves to the next capture, pawn move or mate with best play: positive if the side to
    /// move wins, 0 in a draw, and beyond 100 where the fifty-move rule saves the loser. The true
    /// number may be further from 0 by one.
    pub fn dtz(&self, position: &Position) -> Result<i32, ProbeError> {
        let (wdl, is_zeroing_best) = self.checked_search(position, Move::resets_clock)?;
        if wdl == Wdl::Draw || is_zeroing_best || position.is_checkmate() {
            return Ok(wdl.dtz_before_zeroing());
        }
        let (material, sign) = (Material::of(position), (wdl as i32).signum());
        match self.read(material, TableKind::Dtz, |table| table.dtz(position, wdl))? {
            StoredDtz::Plies(plies) => Ok(sign * plies),
            StoredDtz::OtherSide => {
                let mut best = None;
                for mv in position.legal_moves() {
                    let dtz = Some(self.dtz_with(position, mv)?).filter(|dtz| dtz.signum() == sign);
                    best = best.into_iter().chain(dtz).min();
                }
                // With no such move, the two tables contradict each other.
                best.map_or_else(|| self.read(material, TableKind::Dtz, |_| None), Ok)
            }
        }
    }

    /// The DTZ that `position` would have if `mv` were its only move.
    pub(crate) fn dtz_with(&self, position: &Position, mv: Move) -> Result<i32, ProbeError> {
        let after = position.after(mv);
        if mv.resets_clock() || !after.has_legal_move() {
            return Ok((-self.wdl(&after)?).dtz_before_zeroing());
        }
        let dtz = -self.dtz(&after)?;
        Ok(dtz + dtz.signum())
    }

    fn checked_search(
        &self,
        position: &Position,
        is_searched: fn(Move) -> bool,
    ) -> Result<(Wdl, bool), ProbeError> {
        match self.most_men() {
            0 => Err(ProbeError::NoTablebases),
            _ if position.is_variant() => Err(ProbeError::Variant),
            most if !self.may_have(position) => Err(ProbeError::TooManyMen(most)),
            _ if position.castling_rooks().has_any() => Err(ProbeError::Castling),
            most if position.occupied().len() <= most => self.search(position, is_searched),
            _ if self.wins_by_capture(position) => Ok((Wdl::Win, true)),
            most => Err(ProbeError::TooManyMen(most)),
        }
    }

    /// The value, and whether one of the moves that are searched is what gives it.
    fn search(
        &self,
        position: &Position,
        is_searched: fn(Move) -> bool,
    ) -> Result<(Wdl, bool), ProbeError> {
        if position.occupied().len() == 2 {
            return Ok((Wdl::Draw, false));
        }
        let (moves, mut best) = (position.legal_moves(), None);
        for &mv in moves.iter().filter(|&&mv| is_searched(mv)) {
            best = best.max(Some(-self.search(&position.after(mv), Move::is_capture)?.0));
            if best == Some(Wdl::Win) {
                return Ok((Wdl::Win, true));
            }
        }
        if let Some(best) = best.filter(|_| moves.iter().copied().all(is_searched)) {
            return Ok((best, true));
        }
        let stored = self.read(Material::of(position), TableKind::Wdl, |it| it.wdl(position))?;
        Ok(match best {
            Some(best) if best >= stored => (best, best > Wdl::Draw),
            _ => (stored, false),
        })
    }
}
