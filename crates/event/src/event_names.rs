//! Tells the games of one event from those of another.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plycheck_pgn::grammar::Date;

use crate::game::EventGame;
use crate::names::name_words;

/// What stands before a number that tells only a part of an event.
const PART_WORDS: [&str; 10] =
    ["round", "rd", "r", "runde", "ronda", "ronde", "turno", "game", "board", "day"];
/// Games of one round that lie more months apart are of two editions.
const MOST_MONTHS: u32 = 7;

/// The words of the event's name up to any round, unless they name only this game, as in a broadcast.
fn event_words(game: &EventGame) -> Option<Vec<String>> {
    let event = game.event.as_deref()?;
    let mut words = name_words(event);
    let is_number = |word: &str| word.starts_with(|letter: char| letter.is_ascii_digit());
    let starts_part = |at: &usize| {
        let (word, next) = (&words[*at], words.get(at + 1));
        PART_WORDS.iter().filter_map(|part| word.strip_prefix(part)).any(|rest| {
            is_number(rest) || rest.is_empty() && next.is_some_and(|next| is_number(next))
        })
    };
    let part = (0..words.len()).find(starts_part);
    let [white, black] = game.seats.each_ref().map(|seat| seat.name.as_deref().unwrap_or("?"));
    let names_game = part.is_none() && event.ends_with(&format!("{white} - {black}"));
    words.truncate(part.unwrap_or(usize::MAX));
    (!words.is_empty() && !names_game).then_some(words)
}

/// Each event that the tags name, with its games, the largest first.
pub(crate) fn events(games: &[EventGame]) -> Vec<(String, Vec<usize>)> {
    let mut named = BTreeMap::<_, Vec<usize>>::new();
    for (at, game) in games.iter().enumerate() {
        let section = game.section.as_deref().map(name_words);
        event_words(game)
            .into_iter()
            .for_each(|it| named.entry((it, section.clone())).or_default().push(at));
    }
    let mut events = Vec::new();
    for group in named.into_values() {
        let first = &games[group[0]];
        let name = [&first.event, &first.section].into_iter().flatten().cloned();
        let name = name.collect::<Vec<_>>().join(", ");
        match editions(games, &group) {
            Some(years) => {
                events.extend(years.into_iter().map(|(year, it)| (format!("{name}, {year}"), it)))
            }
            None => events.push((name, group)),
        }
    }
    events.sort_by_key(|(_, games)| (Reverse(games.len()), games[0]));
    events
}

/// The games by year, if the name is that of an event that is held again and again.
fn editions(games: &[EventGame], group: &[usize]) -> Option<BTreeMap<u16, Vec<usize>>> {
    let (mut years, mut rounds) =
        (BTreeMap::<u16, Vec<usize>>::new(), BTreeMap::<u32, Vec<u32>>::new());
    for &at in group {
        let date = games[at].date.as_ref().and_then(|date| Date::parse(date.as_bytes()));
        let Some((date, year)) = date.and_then(|date| Some((date, date.year()?))) else { continue };
        years.entry(year).or_default().push(at);
        let month = u32::from(year) * 12 + date.earliest / 100 % 100;
        games[at].round.number.into_iter().for_each(|it| rounds.entry(it).or_default().push(month));
    }
    // One mistyped year must not split an event, so most of the rounds have to show it.
    let is_spread = |months: &&Vec<u32>| {
        months
            .iter()
            .max()
            .zip(months.iter().min())
            .is_some_and(|(last, first)| last - first > MOST_MONTHS)
    };
    (years.len() > 1 && 2 * rounds.values().filter(is_spread).count() > rounds.len())
        .then_some(years)
}
