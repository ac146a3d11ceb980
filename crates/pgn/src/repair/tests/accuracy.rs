//! Damages sound games at random, and counts what the search makes of them.

use fastrand::Rng;
use plycheck_chess::{Outcome, Position};

use super::{apply, first_break, links, main_line};
use crate::check::{Options, Status, Verifier};
use crate::finding::{Action, Suggestion};
use crate::reader::{Entry, Reader};

/// The kinds of damage. The search has an edit for those up to `KingsCentred`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Damage {
    FileOrRank,
    PieceLetter,
    LostDisambiguator,
    LostHalfMove,
    DoubledHalfMove,
    SwappedMoves,
    WrongWing,
    OffTheBoard,
    KingsCentred,
    FileAndRank,
    OtherMove,
    /// Six to sixteen half-moves in a row.
    LostLine,
    /// The same, with the rest numbered on as if nothing were lost.
    LostLineRenumbered,
    LostMoveRenumbered,
}

const SLIPS: [Damage; 9] = {
    use Damage::*;
    [
        FileOrRank,
        PieceLetter,
        LostDisambiguator,
        LostHalfMove,
        DoubledHalfMove,
        SwappedMoves,
        WrongWing,
        OffTheBoard,
        KingsCentred,
    ]
};

const OTHER_DAMAGE: [Damage; 5] = {
    use Damage::*;
    [FileAndRank, OtherMove, LostLine, LostLineRenumbered, LostMoveRenumbered]
};

/// A sound game: its moves in SAN, and its result.
type SoundGame = (Vec<String>, Outcome);

/// The first edit that undoes some damage: a ply, what to do there, and the move.
type Remedy = (u32, Action, String);

fn with_any_of(word: &str, at: usize, choices: &str, rng: &mut Rng) -> Option<String> {
    let letter = char::from(*rng.choice(choices.as_bytes())?);
    Some(format!("{}{letter}{}", &word[..at], &word[at + 1..]))
}

/// What one move might be written as, if the damage can happen to it.
fn miswritten(damage: Damage, san: &str, rng: &mut Rng) -> Option<String> {
    const FILES: &str = "abcdefgh";
    const RANKS: &str = "12345678";
    let rank = san.rfind(|letter: char| letter.is_ascii_digit());
    let is_piece = san.starts_with(['K', 'Q', 'R', 'B', 'N']);
    match damage {
        Damage::FileOrRank if rng.bool() => with_any_of(san, rank?, RANKS, rng),
        Damage::FileOrRank => with_any_of(san, rank? - 1, FILES, rng),
        Damage::FileAndRank => {
            let word = with_any_of(san, rank?, &RANKS.replace(&san[rank?..][..1], ""), rng)?;
            with_any_of(&word, rank? - 1, &FILES.replace(&san[rank? - 1..][..1], ""), rng)
        }
        Damage::OtherMove => {
            let word = with_any_of(&with_any_of("a1", 0, FILES, rng)?, 1, RANKS, rng)?;
            Some(format!("{}{word}", rng.choice(["", "K", "Q", "R", "B", "N"])?))
        }
        Damage::OffTheBoard if rng.bool() => with_any_of(san, rank?, "09", rng),
        Damage::OffTheBoard => with_any_of(san, rank? - 1, "ijk", rng),
        Damage::PieceLetter if is_piece => with_any_of(san, 0, "KQRBN", rng),
        Damage::LostDisambiguator if is_piece && san[..rank?].replace('x', "").len() == 3 => {
            Some(format!("{}{}", &san[..1], &san[2..]))
        }
        Damage::WrongWing if san.starts_with("O-O-O") => Some(san.replacen("-O", "", 1)),
        Damage::WrongWing if san.starts_with("O-O") => Some(format!("O-{san}")),
        _ => None,
    }
}

/// Does the damage at a random ply, if the move there allows it. A lost move leaves an empty word.
fn inflict(damage: Damage, words: &mut [String], result: Outcome, rng: &mut Rng) -> Option<Remedy> {
    let last = words.len() - 1;
    let ply = if damage == Damage::KingsCentred { last } else { rng.usize(..=last) };
    let san = words[ply].clone();
    let lost = match damage {
        Damage::LostHalfMove => 1,
        Damage::LostMoveRenumbered => 2,
        Damage::LostLine | Damage::LostLineRenumbered => rng.usize(6..=16),
        _ => 0,
    };
    if lost > 0 {
        words[..last].get_mut(ply..ply + lost)?.fill(String::new());
        return Some((ply as u32, Action::Insert, san));
    }
    let extra = match (damage, result.winner()) {
        (Damage::DoubledHalfMove, _) => &san,
        (Damage::KingsCentred, None) => rng.choice(["Ke4 Ke5", "Kd5 Kd4", "Kd4"])?,
        (Damage::KingsCentred, Some(winner)) => {
            rng.choice(winner.pick(["Ke4 Kd5", "Kd5 Ke4", "Ke4"], ["Kd4 Ke5", "Ke5 Kd4", "Ke5"]))?
        }
        _ => "",
    };
    if let Some(first) = extra.split_whitespace().next() {
        words[ply] = format!("{san} {extra}");
        return Some((ply as u32 + 1, Action::Delete, first.to_owned()));
    }
    words[ply] = match damage {
        Damage::SwappedMoves => {
            std::mem::replace(words.get_mut(ply + rng.usize(1..=2))?, san.clone())
        }
        _ => miswritten(damage, &san, rng)?,
    };
    (words[ply] != san).then_some((ply as u32, Action::Replace, san))
}

/// The words as a game. Each keeps the number of its place, unless they are numbered anew.
fn movetext(words: &[String], result: Outcome, damage: Damage) -> String {
    let is_renumbered = matches!(damage, Damage::LostLineRenumbered | Damage::LostMoveRenumbered);
    let kept = words.iter().filter(|word| !(is_renumbered && word.is_empty()));
    let numbered = kept.enumerate().map(|(ply, word)| match ply % 2 {
        _ if word.is_empty() && damage == Damage::LostLine => String::new(),
        0 => format!("{}. {word} ", ply / 2 + 1),
        _ => format!("{word} "),
    });
    format!("{}{result}", numbered.collect::<String>())
}

fn is_valid(text: &str) -> bool {
    let mut verifier = Verifier::new(Options::default());
    verifier.game(text.as_bytes(), &mut ());
    verifier.report.status == Status::Valid
}

/// A game with one damage from each list, each of which breaks it alone, and their remedies.
fn damaged(game: &SoundGame, lists: &[&[Damage]], rng: &mut Rng) -> Option<(String, Vec<Remedy>)> {
    let (moves, result) = game;
    let (mut words, mut remedies, mut damage) = (moves.clone(), Vec::<Remedy>::new(), SLIPS[0]);
    for list in lists {
        damage = *rng.choice(*list)?;
        let mut alone = moves.clone();
        let remedy = (0..200).find_map(|_| inflict(damage, &mut alone, *result, rng))?;
        let is_near = |other: &Remedy| other.0.abs_diff(remedy.0) < 4;
        if is_valid(&movetext(&alone, *result, damage)) || remedies.iter().any(is_near) {
            return None;
        }
        for at in (0..moves.len()).filter(|&at| alone[at] != moves[at]) {
            words[at] = alone[at].clone();
        }
        remedies.push(remedy);
    }
    remedies.sort_by_key(|remedy| remedy.0);
    Some((movetext(&words, *result, damage), remedies))
}

#[derive(Debug, Default)]
struct RepairRates {
    first: usize,
    in_three: usize,
    applied: usize,
    wrong: usize,
}

fn rates(games: &[SoundGame], lists: &[&[Damage]], cases: usize) -> RepairRates {
    let (mut rates, mut rng, mut done) = (RepairRates::default(), Rng::with_seed(1858), 0);
    while done < cases {
        let game = &games[rng.usize(..games.len())];
        let Some((text, remedies)) = damaged(game, lists, &mut rng) else { continue };
        done += 1;
        let is_true = |offer: &Suggestion| {
            let mut steps = links(offer).map(|link| (link.ply, link.action, link.san.clone()));
            remedies.iter().all(|remedy| steps.next().as_ref() == Some(remedy))
        };
        let Verifier { mut parser, options, .. } = Verifier::new(Options::default());
        let Some(found) = first_break(text.as_bytes(), &mut parser, options) else { continue };
        let place = found.suggestions.iter().position(is_true);
        rates.first += usize::from(place == Some(0));
        rates.in_three += usize::from(place.is_some_and(|place| place < 3));
        if found.is_certain {
            let repaired =
                String::from_utf8(apply(text.as_bytes(), options, &found.suggestions[0])).unwrap();
            rates.applied += 1;
            rates.wrong += usize::from(main_line(&repaired) != game.0);
        }
    }
    rates
}

fn random_games() -> Vec<SoundGame> {
    let mut rng = Rng::with_seed(1858);
    let mut random_game = || {
        let mut position = Position::default();
        let next = |_| {
            let mv = rng.choice(position.legal_moves())?;
            let san = position.san(mv);
            position = position.play(mv)?;
            Some(san)
        };
        ((0..70).map_while(next).collect(), Outcome::Unknown)
    };
    (0..60).map(|_| random_game()).collect()
}

#[test]
fn slips_in_random_games_are_found_and_never_mended_wrongly() {
    let rates = rates(&random_games(), &[&SLIPS], 36);
    assert!(rates.in_three >= 32 && rates.applied >= 18 && rates.wrong == 0, "{rates:?}");
}

#[test]
fn a_lost_line_of_moves_is_never_papered_over() {
    let rates = rates(&random_games(), &[&[Damage::LostLine]], 60);
    assert_eq!(rates.applied, 0, "{rates:?}");
}

/// Prints the tables in docs/repair.md.
#[test]
#[ignore = "needs real games in the file that PLYCHECK_GAMES names"]
fn accuracy_on_real_games() {
    let pgn = std::fs::read(std::env::var("PLYCHECK_GAMES").unwrap()).unwrap();
    let sound = |entry: std::io::Result<Entry>| {
        let Entry::Game(record) = entry.unwrap() else { return None };
        let (report, text) = (record.report(), String::from_utf8_lossy(record.bytes()));
        let is_sound = report.status == Status::Valid && record.tag("FEN").is_none();
        (is_sound && report.plies >= 20).then(|| (main_line(&text), report.result))
    };
    let games: Vec<SoundGame> = Reader::new(&pgn[..]).filter_map(sound).collect();
    println!("{} games", games.len());
    let mix = [&[SLIPS[0]; 6][..], &[SLIPS[1]; 2], &SLIPS[2..4]].concat();
    let singles = SLIPS.iter().chain(&OTHER_DAMAGE);
    let singles = singles.map(|kind| (format!("{kind:?}"), vec![std::slice::from_ref(kind)]));
    let mixed = [("Mix".to_owned(), vec![&mix[..]]), ("Two".to_owned(), vec![&mix[..], &mix])];
    for (name, lists) in singles.chain(mixed) {
        // The weak spot is tried more often.
        let cases = if name == "LostMoveRenumbered" { 1000 } else { 150 };
        let RepairRates { first, in_three, applied, wrong } = rates(&games, &lists, cases);
        let [first, in_three, share] =
            [first, in_three, applied].map(|games| 100.0 * games as f64 / cases as f64);
        println!("| {name} | {first:.1}% | {in_three:.1}% | {share:.1}% | {wrong} of {applied} |");
        assert!(wrong * 10 < cases, "too many repairs are wrong");
    }
}
