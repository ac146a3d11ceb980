//! From files to a repertoire for each side that they are for.

use std::path::Path;

use plycheck_chess::Color;
use plycheck_io::{Batch, Monitor};
use plycheck_pgn::game::Game;

use super::graph::MoveGraph;
use super::lines::Repertoire;
use crate::StudyError;
use crate::games::{BadFile, SIDE_TAG, read_games};

/// What some files hold.
#[derive(Default)]
pub struct Repertoires {
    /// One for each side that the files are for, White's first. Reading gives at least one.
    pub sides: Vec<Repertoire>,
    /// How many games are for the other side than the one that was asked for.
    pub left_out: u32,
}

impl Repertoires {
    /// Reads every game and variation. A line with an error counts up to the error.
    ///
    /// A game is for the side of its Orientation tag, or else of its file's name, or else for
    /// `side`, or else for the side that its file's lines suggest. With a `side`, the games for the
    /// other are left out, unless there are no others.
    pub fn read(
        batch: &Batch,
        side: Option<Color>,
        monitor: &mut dyn Monitor,
    ) -> Result<Repertoires, StudyError> {
        let mut reader = RepertoireReader::default();
        read_games(batch, BadFile::Unreadable, monitor, |file, game| reader.add(file, &game))?;
        reader.finish(side)
    }

    /// Takes in the lines of further files, each side's after its own.
    pub fn join(&mut self, other: Repertoires) {
        self.left_out += other.left_out;
        for added in other.sides {
            let joined = match self.sides.iter().position(|known| known.side() == added.side()) {
                Some(known) => self.sides.remove(known).joined(added),
                None => added,
            };
            self.sides.push(joined);
        }
        self.sides.sort_by_key(|repertoire| repertoire.side() as usize);
    }
}

#[derive(Default)]
pub(crate) struct RepertoireReader {
    groups: Vec<GameGroup>,
    /// Each file's name, and how many games come before it.
    files: Vec<(String, u32)>,
    games: u32,
}

/// The games of one file that have the same Orientation tag, or none.
#[derive(Default)]
struct GameGroup {
    file: usize,
    tagged: Option<Color>,
    games: u32,
    graph: MoveGraph,
}

impl RepertoireReader {
    /// Adds the next game of `file`.
    pub fn add(&mut self, file: &str, game: &Game) {
        if self.files.last().is_none_or(|(last, _)| last != file) {
            self.files.push((file.to_owned(), self.games));
        }
        let (file, tagged) =
            (self.files.len() - 1, game.tag(SIDE_TAG).and_then(|it| it.parse().ok()));
        let known = self.groups.iter().rposition(|it| (it.file, it.tagged) == (file, tagged));
        let at = known.unwrap_or_else(|| {
            self.groups.push(GameGroup { file, tagged, ..GameGroup::default() });
            self.groups.len() - 1
        });
        self.groups[at].graph.add(game, self.games);
        self.groups[at].games += 1;
        self.games += 1;
    }

    pub fn finish(mut self, wanted: Option<Color>) -> Result<Repertoires, StudyError> {
        self.groups.retain(|group| !group.graph.starts.is_empty());
        let mut sides = Vec::new();
        for groups in self.groups.chunk_by(|a, b| a.file == b.file) {
            // Lichess tags a chapter White until its board is turned, so where the tags of a file
            // disagree its name is the better witness.
            let tagged = unanimous(groups.iter().filter_map(|group| group.tagged));
            let stated = tagged.or_else(|| named_side(Path::new(&self.files[groups[0].file].0)));
            let side =
                |it: &GameGroup| stated.or(it.tagged).or(wanted).or_else(|| it.graph.likely_side());
            sides.extend(groups.iter().map(side));
        }
        let common = unanimous(sides.iter().flatten().copied());
        let (mut graphs, mut left_out) = ([Vec::new(), Vec::new()], 0);
        for (group, side) in self.groups.into_iter().zip(sides) {
            let side = wanted.filter(|_| common.is_some()).or(side).or(common);
            match side.ok_or(StudyError::UnknownSide)? {
                side if wanted == Some(!side) => left_out += group.games,
                side => graphs[side as usize].push(group.graph),
            }
        }
        let merged = |(side, graphs): (Color, Vec<MoveGraph>)| {
            let graph = graphs.into_iter().reduce(MoveGraph::absorb)?;
            Some(Repertoire::new(side, graph, self.files.clone()))
        };
        let sides: Vec<Repertoire> =
            Color::ALL.into_iter().zip(graphs).filter_map(merged).collect();
        if sides.is_empty() {
            return Err(StudyError::EmptyRepertoire);
        }
        Ok(Repertoires { sides, left_out })
    }
}

fn unanimous(mut sides: impl Iterator<Item = Color>) -> Option<Color> {
    sides.next().filter(|&first| sides.all(|side| side == first))
}

/// The side in the name of a file, or else of its folder.
fn named_side(file: &Path) -> Option<Color> {
    file.ancestors().take(2).find_map(|path| {
        let name = path.file_name()?.to_string_lossy();
        let side =
            |word: &str| Color::ALL.into_iter().find(|it| word.eq_ignore_ascii_case(it.name()));
        unanimous(name.split(|letter: char| !letter.is_alphabetic()).filter_map(side))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::games_of;

    /// Each side with the moves that it has to learn, and how many games are left out.
    fn read(files: &[(&str, &str)], side: Option<Color>) -> Result<(String, u32), StudyError> {
        let mut reader = RepertoireReader::default();
        for (name, text) in files {
            games_of(text).iter().for_each(|game| reader.add(name, game));
        }
        let Repertoires { sides, left_out } = reader.finish(side)?;
        let learnt = |it: &Repertoire| {
            let own = it.own_positions();
            let moves =
                own.flat_map(|(position_id, at)| it.moves(position_id).map(move |mv| at.san(mv)));
            format!("{}: {}", it.side(), Vec::from_iter(moves).join(" "))
        };
        Ok((Vec::from_iter(sides.iter().map(learnt)).join("; "), left_out))
    }

    #[test]
    fn the_side_follows_from_a_tag_or_the_shape_of_the_lines() {
        let learnt = |text| read(&[("a.pgn", text)], None).map(|read| read.0);
        assert_eq!(learnt("1. e4 e5 (1... c5 2. c3) 2. Nf3 *").unwrap(), "White: e4 Nf3 c3");
        assert_eq!(learnt("1. e4 (1. d4 d5) c5 2. Nf3 *").unwrap(), "Black: c5 d5");
        assert_eq!(learnt("[Orientation \"black\"] 1. e4 c5 2. Nf3 *").unwrap(), "Black: c5");
        assert!(matches!(learnt("1. e4 (1. d4) *"), Err(StudyError::UnknownSide)));
    }

    #[test]
    fn whites_lines_and_blacks_stay_apart() {
        let (white, black) = ("1. e4 c5 2. Nf3 *", "1. d4 Nf6 2. c4 e6 *");
        let study = format!("[Orientation \"white\"] {white}\n\n[Orientation \"black\"] {black}");
        let labelled = [
            &[("black.pgn", black), ("My White.pgn", white)][..],
            &[("black/nimzo.pgn", black), ("white/open.pgn", white)],
            &[("study.pgn", &study)],
        ];
        let both = ("White: e4 Nf3; Black: Nf6 e6".to_owned(), 0);
        for files in labelled {
            assert_eq!(read(files, None).unwrap(), both);
            assert_eq!(read(files, Some(Color::Black)).unwrap(), ("Black: Nf6 e6".into(), 1));
        }
        assert_eq!(read(&[("nimzo.pgn", black), ("open.pgn", white)], None).unwrap(), both);
        assert_eq!(read(&[("black.pgn", &study)], None).unwrap().0, "Black: c5 Nf6 e6");
        assert_eq!(read(&[("white.pgn", white)], Some(Color::Black)).unwrap().0, "Black: c5");
    }

    #[test]
    fn files_of_one_side_merge_as_one_file_would() {
        let files =
            ["{A.} 1. d4 Nf6 2. c4 e6 {B.} *", "{C.} 1. d4 e6 2. c4 (2. h4? d5) Nf6 3. g3 {D.} *"];
        let merged = |names: [&str; 2]| {
            let mut reader = RepertoireReader::default();
            names.iter().zip(files).for_each(|(name, text)| reader.add(name, &games_of(text)[0]));
            reader.finish(Some(Color::White)).unwrap().sides[0].merged()[0].to_string()
        };
        assert_eq!(merged(["a", "b"]), merged(["a", "a"]));
    }
}
