//! Which moves of a game become rows.

use plycheck_chess::notation::Language;
use plycheck_query::{MoveCondition, QueryError, Sample, Value};

use super::cells::{CellValue, Cells};
use super::column::{self, ColumnSource, ColumnSpec};
use super::move_cells::{KeptMoves, MoveLookup};
use super::parts::RowParts;

/// Which moves become rows. The default is all of them.
#[derive(Clone, Debug, Default)]
pub struct MoveFilter {
    condition: Option<MoveCondition>,
    /// The columns that the condition names.
    pub(super) columns: Vec<ColumnSpec>,
    sample: Option<Sample>,
}

impl MoveFilter {
    /// The moves in `sample` that meet `condition`, whose moves are written in `language`.
    ///
    /// # Errors
    /// At the first mistake in the condition.
    pub fn new(
        condition: Option<&str>,
        language: Language,
        sample: Option<Sample>,
    ) -> Result<MoveFilter, QueryError> {
        let parse = |text| MoveCondition::parse(text, language, &column::move_fields());
        let condition = condition.map(parse).transpose()?;
        let names = condition.iter().flat_map(MoveCondition::fields);
        let columns = names.filter_map(|name| ColumnSpec::named(name).ok()).collect();
        Ok(MoveFilter { condition, columns, sample })
    }

    /// Whether it asks nothing of a move.
    pub fn is_empty(&self) -> bool {
        self.condition.is_none() && self.sample.is_none()
    }

    /// For each move of a game, whether it has a row; `None` if it [is empty](MoveFilter::is_empty).
    pub(super) fn kept(&self, game: &RowParts<'_>, lookup: MoveLookup<'_>) -> Option<Vec<bool>> {
        let [start, _] = game.ends.filter(|_| !self.is_empty())?;
        let plies = (game.first_ply()..).take(game.moves.len());
        let mut kept: Vec<bool> = match self.sample.and_then(|it| Some((it, game.game.id()?))) {
            Some((sample, id)) => plies.map(|ply| sample.takes_move(id, ply)).collect(),
            None => vec![true; game.moves.len()],
        };
        let Some(condition) = self.condition.as_ref().filter(|_| kept.contains(&true)) else {
            return Some(kept);
        };
        let fill = |column: &ColumnSpec| {
            let mut cells = Cells::new(column.cell_type());
            if let ColumnSource::Move(column) = column.source {
                game.fill_moves(column, lookup, KeptMoves(None), &mut cells);
            }
            cells
        };
        let filled =
            Vec::from_iter(self.columns.iter().map(|column| (column.name(), fill(column))));
        let field = |name: &str, index| {
            let cell = filled.iter().find(|column| column.0 == name).and_then(|it| it.1.get(index));
            match cell {
                Some(CellValue::Integer(number)) => Value::Number(number as f64),
                Some(CellValue::Real(number)) => Value::Number(number),
                Some(CellValue::Text(text)) => Value::Tag(text.into()),
                Some(CellValue::Bytes(_)) | None => Value::Missing,
            }
        };
        condition.narrow((start, game.moves), game.first_ply(), field, &mut kept);
        Some(kept)
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{TIMED, csv_of};
    use super::super::{RowKind, TableFormat, TableLayout, TableOptions};
    use super::*;

    const GAME: &str = r#"[White "Ann"][Black "Bob"][WhiteElo "2100"][BlackElo "1800"]
        1. e4 d5 2. exd5 {[%clk 0:00:20]} c6 3. dxc6 $1 e5 4. Bb5 Ke7 5. Qe2 f6 6. Qxe5+ fxe5 0-1"#;

    fn rows(columns: &str, filter: MoveFilter, games: &[&str]) -> Vec<String> {
        let columns = columns.split(',').map(str::to_owned).collect();
        let options = TableOptions { rows: RowKind::Moves, columns, filter, ..Default::default() };
        let csv = csv_of(&TableLayout::new(&options, TableFormat::Csv).unwrap(), games);
        csv.lines().skip(1).map(str::to_owned).collect()
    }

    fn meeting(condition: &str) -> Result<MoveFilter, QueryError> {
        MoveFilter::new(Some(condition), Language::English, None)
    }

    #[test]
    fn a_condition_is_about_the_row_and_the_position_before_it() {
        for (condition, expected) in [
            ("move_number > 4 and not check", "Qe2 f6 Qxe5+"),
            ("check", "fxe5"),
            ("ply <= 2 or final", "e4 d5 fxe5"),
            ("move(\"Qxe5+\") or clock < 30 or nags = 1", "exd5 dxc6 Qxe5+"),
            ("turn = \"black\" and count(\"p\") = 7", "c6"),
            ("on(\"Qe2\") and mover_rating - opponent_rating >= 300", "Qxe5+"),
            ("mover = \"bob\" and mover_result = 1 and san ~ \"^f\"", "f6 fxe5"),
            ("has(clock) or either(on(\"Ke2\") and ply = 9)", "exd5 Qe2"),
        ] {
            let found = rows("san", meeting(condition).unwrap(), &[GAME]);
            assert_eq!(found.join(" "), expected, "{condition}");
        }
    }

    #[test]
    fn a_condition_holds_across_windows_of_positions() {
        let game = "Nf3 Nf6 Ng1 Ng8 ".repeat(32);
        let found =
            rows("ply", meeting("move(\"Ng8\") and (ply = 64 or final)").unwrap(), &[&game]);
        assert_eq!(found, ["64", "128"]);
    }

    #[test]
    fn every_column_loses_the_same_rows() {
        let names = Vec::from_iter(column::move_fields().into_iter().map(|field| field.name));
        let (columns, games) = (names.join(",") + ",White", [GAME, TIMED]);
        let all = rows(&columns, MoveFilter::default(), &games);
        let sample = |share: &str| {
            let sample = Sample { share: share.parse().unwrap(), seed: 1 };
            rows(&columns, MoveFilter::new(None, Language::English, Some(sample)).unwrap(), &games)
        };
        let (some, others) = (sample("0.5"), sample("0.5.."));
        assert!(!some.is_empty() && !others.is_empty());
        assert_eq!(
            all.into_iter().partition::<Vec<_>, _>(|row| some.contains(row)),
            (some, others)
        );
    }

    #[test]
    fn a_mistake_is_named_at_its_place() {
        for (condition, place, advice) in [
            ("clok < 30", "clok", "did you mean `clock`?"),
            ("ply > 2 and WhiteElo > 2000", "WhiteElo", "about the whole game"),
            ("reaches(check)", "reaches(check)", "about the whole game"),
            ("mover_result = \"1-0\"", "\"1-0\"", "a number is needed"),
            ("turn = \"w\"", "\"w\"", "not a side"),
            ("clock", "clock", "compare it"),
        ] {
            let error = meeting(condition).unwrap_err();
            assert_eq!(&condition[error.span.clone()], place);
            assert!(error.to_string().contains(advice), "{error}");
        }
    }
}
