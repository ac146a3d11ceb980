//! Finds the players of a game among those of a report.

use std::collections::BTreeMap;

use plycheck_chess::notation::list;
use plycheck_pgn::finding::Code;
use rustc_hash::FxHashMap;

use crate::encounter::Encounter;
use crate::entrant::Entrant;
use crate::finding::EventFinding;
use crate::game::{EventGame, EventSeat};
use crate::names::{are_alike, name_key, name_words, spelt_out_key};
use crate::report::NAME_WIDTH;

/// A word that more players share says nothing of who is meant.
const MOST_CANDIDATES: usize = 500;

struct EntryList<'a> {
    players: &'a [Entrant],
    keys: Vec<Vec<String>>,
    by_key: FxHashMap<Vec<String>, Vec<usize>>,
    by_word: FxHashMap<String, Vec<usize>>,
    by_id: FxHashMap<u64, usize>,
}

impl<'a> EntryList<'a> {
    fn new(players: &'a [Entrant]) -> EntryList<'a> {
        let (keys, by_key, by_word, by_id) = Default::default();
        let mut list = EntryList { players, keys, by_key, by_word, by_id };
        for (at, player) in players.iter().enumerate() {
            let key = name_key(&player.name);
            key.iter().for_each(|word| list.by_word.entry(word.clone()).or_default().push(at));
            for key in [key.clone(), spelt_out_key(&player.name)] {
                list.by_key.entry(key).or_default().push(at);
            }
            list.by_id.extend(player.fide_id.map(|id| (id, at)));
            list.keys.push(key);
        }
        list
    }

    /// Those who have this name, but for case, accents, word order and the report's narrow column.
    fn namesakes(&self, name: &str) -> Vec<usize> {
        let cut: String = name.chars().take(NAME_WIDTH).collect();
        let keys = [name_key(name), spelt_out_key(name), name_key(&cut)];
        distinct(keys.iter().filter_map(|key| self.by_key.get(key)))
    }

    /// Who a seat can be: by the name, else by the FIDE ID, else by a name that is nearly the same.
    fn candidates(&self, name: &str, id: Option<u64>) -> Vec<usize> {
        let (namesakes, holder) = (self.namesakes(name), id.and_then(|id| self.by_id.get(&id)));
        match holder {
            Some(holder) if namesakes.is_empty() || namesakes.contains(holder) => {
                return vec![*holder];
            }
            _ if !namesakes.is_empty() => return namesakes,
            _ => {}
        }
        let key = name_key(name);
        let sharers = name_words(name).into_iter().filter_map(|word| self.by_word.get(&word));
        let mut near = distinct(sharers.filter(|sharers| sharers.len() <= MOST_CANDIDATES));
        // A report may add a second name or a doctor's title.
        let is_within =
            |a: &[String], b: &[String]| a.len() > 1 && a.iter().all(|it| b.contains(it));
        near.retain(|&at| {
            let theirs = &self.keys[at];
            (id.is_none() || self.players[at].fide_id.is_none())
                && (are_alike(&key, theirs) || is_within(&key, theirs) || is_within(theirs, &key))
        });
        near
    }

    /// How a seat differs from the report's entry.
    fn differences(&self, seat: &EventSeat, player: usize) -> Vec<String> {
        fn other<T: PartialEq + ToString>(
            noun: &str,
            ours: Option<T>,
            theirs: Option<T>,
        ) -> Option<String> {
            let (ours, theirs) = ours.zip(theirs).filter(|(ours, theirs)| ours != theirs)?;
            Some(format!("the {noun} {} for {}", ours.to_string(), theirs.to_string()))
        }
        let entry = &self.players[player];
        let name = seat.name.as_ref().filter(|name| !self.namesakes(name).contains(&player));
        let differences = [
            name.map(|name| format!("the spelling `{name}`")),
            other("rating", seat.rating, entry.rating),
            other("FIDE ID", seat.fide_id, entry.fide_id),
        ];
        differences.into_iter().flatten().collect()
    }
}

fn distinct<'a>(lists: impl Iterator<Item = &'a Vec<usize>>) -> Vec<usize> {
    let mut all: Vec<usize> = lists.flatten().copied().collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// Fills in each seat's player, where the report has one. Namesakes are told apart by their pairings.
pub(crate) fn identify(
    games: &mut [EventGame],
    players: &[Entrant],
    rows: &[Vec<Encounter>],
) -> Vec<EventFinding> {
    let entries = EntryList::new(players);
    let mut known = FxHashMap::default();
    let mut differing = BTreeMap::<usize, (Vec<usize>, Vec<String>)>::new();
    for (at, game) in games.iter_mut().enumerate() {
        let candidates = game.seats.each_ref().map(|seat| {
            let Some(name) = &seat.name else { return Vec::new() };
            let found = known.entry((name.clone(), seat.fide_id));
            found.or_insert_with(|| entries.candidates(name, seat.fide_id)).clone()
        });
        for (side, seat) in game.seats.iter_mut().enumerate() {
            let (ours, theirs) = (&candidates[side], &candidates[1 - side]);
            let meets = |met: &Encounter| met.opponent.is_some_and(|it| theirs.contains(&it));
            let who = |fits: &dyn Fn(&Encounter) -> bool| {
                let fitting: Vec<&usize> =
                    ours.iter().filter(|&&it| rows[it].iter().any(fits)).collect();
                if let [&only] = fitting[..] { Some(only) } else { None }
            };
            let is_now = |met: &Encounter| met.round == game.round.number && meets(met);
            let is_side = |met: &Encounter| met.side.is_some_and(|it| it as usize == side);
            seat.player = match ours[..] {
                [only] => Some(only),
                _ => who(&is_now)
                    .or_else(|| who(&|it| is_now(it) && is_side(it)))
                    .or_else(|| who(&meets)),
            };
            let Some(player) = seat.player else { continue };
            for difference in entries.differences(seat, player) {
                let (games, differences) = differing.entry(player).or_default();
                games.extend((games.last() != Some(&at)).then_some(at));
                differences.extend((!differences.contains(&difference)).then_some(difference));
            }
        }
    }
    let finding = |(player, (games, differences)): (usize, (Vec<usize>, Vec<String>))| {
        let (name, differences) = (&players[player].name, list(differences.iter().take(4), "and"));
        let message = format!("the games of {name} have {differences}; the report counts");
        let finding = EventFinding::across(Code::InconsistentPlayer, games, message);
        EventFinding { player: Some(player), ..finding }
    };
    differing.into_iter().map(finding).collect()
}
