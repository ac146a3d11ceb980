//! Sorts the names in an event's games into players.

use std::collections::BTreeSet;
use std::hash::Hash;

use plycheck_chess::notation::{count, list};
use plycheck_pgn::finding::Code;
use rustc_hash::FxHashMap;

use crate::entrant::Entrant;
use crate::finding::EventFinding;
use crate::game::{EventGame, EventSeat};
use crate::names::{are_alike, are_spelt_alike, is_too_long, name_key, name_words, spelt_out_key};

/// More names than this that share a word are not compared for misspellings.
const MOST_COMPARED: usize = 2_000;

/// The distinct values with how often each occurs: the most frequent first, then the earliest.
pub(crate) fn by_frequency<T: Copy + Eq + Hash>(
    values: impl Iterator<Item = T>,
) -> Vec<(T, usize)> {
    let (mut places, mut counted) = (FxHashMap::default(), Vec::new());
    for value in values {
        let place = *places.entry(value).or_insert(counted.len());
        if place == counted.len() {
            counted.push((value, 0));
        }
        counted[place].1 += 1;
    }
    counted.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
    counted
}

/// The seats that are taken to be one person's.
#[derive(Default)]
struct Person {
    words: Vec<String>,
    /// The words with their umlauts spelt out.
    spelt_out: Vec<String>,
    /// Each as a game's index and a colour's. Empty once merged into another.
    seats: Vec<(usize, usize)>,
    rounds: BTreeSet<u32>,
    ids: BTreeSet<u64>,
    ratings: BTreeSet<u16>,
}

impl Person {
    /// Nobody sits at two boards, or on both sides of one.
    fn can_be(&self, other: &Person) -> bool {
        self.rounds.is_disjoint(&other.rounds) && !self.meets(other)
    }

    fn meets(&self, other: &Person) -> bool {
        self.seats.iter().any(|&(game, _)| other.seats.iter().any(|seat| seat.0 == game))
    }

    fn ids_agree(&self, other: &Person) -> bool {
        self.ids.is_empty() || other.ids.is_empty() || !self.ids.is_disjoint(&other.ids)
    }

    /// Whether only the spelling tells the two apart.
    fn resembles(&self, other: &Person) -> bool {
        let ratings_agree = self.ratings.is_empty()
            || other.ratings.is_empty()
            || !self.ratings.is_disjoint(&other.ratings);
        let have_rounds = !self.rounds.is_empty() && !other.rounds.is_empty();
        have_rounds
            && self.ids_agree(other)
            && ratings_agree
            && are_alike(&self.words, &other.words)
            && self.can_be(other)
    }
}

/// Fills in every seat's player, and reports those on whom the games disagree.
pub(crate) fn identify(games: &mut [EventGame], findings: &mut Vec<EventFinding>) -> Vec<Entrant> {
    let mut people = by_name(games);
    merge_same(&mut people, |person| &person.words);
    merge_same(&mut people, |person| &person.spelt_out);
    merge_by_id(&mut people);
    merge_misspelt(&mut people);
    people.retain(|person| !person.seats.is_empty());
    let mut players = Vec::new();
    for (player, person) in people.iter_mut().enumerate() {
        person.seats.sort_unstable();
        person.seats.iter().for_each(|&(game, side)| games[game].seats[side].player = Some(player));
        let seats: Vec<(usize, &EventSeat)> =
            person.seats.iter().map(|&(game, side)| (game, &games[game].seats[side])).collect();
        let entrant = entrant(&seats);
        findings.extend(inconsistency(player, &entrant, &seats));
        players.push(entrant);
    }
    findings.extend(namesakes(&people, &players));
    let mut order: Vec<usize> = (0..players.len()).collect();
    order.sort_by_key(|&at| (std::cmp::Reverse(players[at].rating), &players[at].name));
    (1..).zip(order).for_each(|(number, at)| players[at].number = number);
    players
}

/// Two FIDE IDs are two players. If they never sit at two boards, one ID may be mistyped.
fn namesakes(people: &[Person], players: &[Entrant]) -> Vec<EventFinding> {
    let mut firsts = FxHashMap::default();
    let finding = |(index, person): (usize, &Person)| {
        let (id, name) = (players[index].fide_id?, &players[index].name);
        let first = *firsts.entry(person.words.clone()).or_insert(index);
        let other =
            players[first].fide_id.filter(|&it| it != id && person.can_be(&people[first]))?;
        let message =
            format!("{name} has 2 FIDE IDs ({other} and {id}), and counts as two players");
        let games = vec![people[first].seats[0].0, person.seats[0].0];
        let finding = EventFinding::across(Code::InconsistentPlayer, games, message);
        Some(EventFinding { player: Some(index), ..finding })
    };
    people.iter().enumerate().filter_map(finding).collect()
}

/// A person for each name and FIDE ID. The seats without an ID come last, and each joins the namesake
/// who is free in that round and has that rating.
fn by_name(games: &[EventGame]) -> Vec<Person> {
    let (mut people, mut known) = (Vec::<Person>::new(), FxHashMap::<_, Vec<usize>>::default());
    let mut seats: Vec<(usize, usize)> =
        (0..games.len()).flat_map(|at| [(at, 0), (at, 1)]).collect();
    seats.sort_by_key(|&(game, side)| games[game].seats[side].fide_id.is_none());
    for (game, side) in seats {
        let (seat, round) = (&games[game].seats[side], games[game].round.number);
        let Some(name) = &seat.name else { continue };
        let namesakes = known.entry(name_words(name)).or_default();
        let others = namesakes.iter().copied().take(MOST_COMPARED);
        let found = match seat.fide_id {
            Some(id) => others.clone().find(|&at| people[at].ids.contains(&id)),
            None => others.min_by_key(|&at| {
                let is_busy = round.is_some_and(|round| people[at].rounds.contains(&round));
                (is_busy, seat.rating.is_some_and(|rating| !people[at].ratings.contains(&rating)))
            }),
        };
        let place = found.unwrap_or(people.len());
        if place == people.len() {
            namesakes.push(place);
            people.push(Person { words: name_key(name), ..Person::default() });
        }
        let person = &mut people[place];
        if person.seats.is_empty() || !name.is_ascii() {
            person.spelt_out = spelt_out_key(name);
        }
        person.seats.push((game, side));
        person.rounds.extend(round);
        person.ids.extend(seat.fide_id);
        person.ratings.extend(seat.rating);
    }
    people.sort_by_cached_key(|person| person.seats.iter().min().copied());
    people
}

fn merge(people: &mut [Person], kept: usize, gone: usize) {
    let Person { seats, rounds, ids, ratings, .. } = std::mem::take(&mut people[gone]);
    let person = &mut people[kept];
    person.seats.extend(seats);
    person.rounds.extend(rounds);
    person.ids.extend(ids);
    person.ratings.extend(ratings);
}

/// Wang Yang and Yang Wang are one, and so are Müller and Mueller, unless they meet or their IDs
/// differ.
fn merge_same(people: &mut [Person], key: fn(&Person) -> &Vec<String>) {
    let mut firsts = FxHashMap::default();
    for index in 0..people.len() {
        if people[index].seats.is_empty() {
            continue;
        }
        let first = *firsts.entry(key(&people[index]).clone()).or_insert(index);
        let (a, b) = (&people[first], &people[index]);
        if first != index && a.ids_agree(b) && !a.meets(b) {
            merge(people, first, index);
        }
    }
}

fn merge_by_id(people: &mut [Person]) {
    let mut holders = FxHashMap::default();
    for index in 0..people.len() {
        let Some(&id) = people[index].ids.first() else { continue };
        let holder = *holders.entry(id).or_insert(index);
        let is_same = |a: &Person, b: &Person| a.can_be(b) || are_spelt_alike(&a.words, &b.words);
        if holder != index && is_same(&people[holder], &people[index]) {
            merge(people, holder, index);
        }
    }
}

/// Merges two names only if neither resembles a third.
fn merge_misspelt(people: &mut [Person]) {
    let mut by_word: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, person) in people.iter().enumerate().filter(|(_, it)| !is_too_long(&it.words)) {
        let words = person.words.iter().filter(|word| word.len() > 1);
        words.for_each(|word| by_word.entry(word).or_default().push(index));
    }
    let only_double = |index: usize| {
        let person = Some(&people[index]).filter(|person| !is_too_long(&person.words))?;
        let sharers = person.words.iter().filter_map(|word| by_word.get(word.as_str()));
        let others = sharers.filter(|sharers| sharers.len() <= MOST_COMPARED).flatten();
        let mut doubles =
            others.filter(|&&other| other != index && person.resembles(&people[other]));
        let first = *doubles.next()?;
        doubles.all(|&other| other == first).then_some(first)
    };
    let doubles: Vec<Option<usize>> = (0..people.len()).map(only_double).collect();
    for (index, double) in doubles.iter().enumerate() {
        if let Some(other) = double.filter(|&other| other > index && doubles[other] == Some(index))
        {
            merge(people, index, other);
        }
    }
}

fn entrant(seats: &[(usize, &EventSeat)]) -> Entrant {
    fn usual<T: Copy + Eq + Hash>(values: impl Iterator<Item = Option<T>>) -> Option<T> {
        by_frequency(values.flatten()).first().map(|&(value, _)| value)
    }
    let seats = || seats.iter().map(|&(_, seat)| seat);
    Entrant {
        name: usual(seats().map(|seat| seat.name.as_deref())).unwrap_or_default().to_owned(),
        rating: usual(seats().map(|seat| seat.rating)),
        title: usual(seats().map(|seat| seat.title.as_deref())).map(str::to_owned),
        fide_id: usual(seats().map(|seat| seat.fide_id)),
        team: usual(seats().map(|seat| seat.team.as_deref())).map(str::to_owned),
        ..Entrant::default()
    }
}

/// The finding's games are the first that agrees with the others, and all that do not.
fn inconsistency(
    player: usize,
    entrant: &Entrant,
    seats: &[(usize, &EventSeat)],
) -> Option<EventFinding> {
    type SeatField = fn(&EventSeat) -> Option<String>;
    const FIELDS: [(&str, SeatField); 2] = [
        ("spellings", |seat| seat.name.as_ref().map(|name| format!("`{name}`"))),
        ("ratings", |seat| seat.rating.map(|rating| rating.to_string())),
    ];
    const MOST_LISTED: usize = 4;
    let (mut faults, mut games) = (Vec::new(), BTreeSet::new());
    for (noun, field) in FIELDS {
        let values: Vec<(usize, String)> =
            seats.iter().filter_map(|&(game, seat)| Some((game, field(seat)?))).collect();
        let counted = by_frequency(values.iter().map(|(_, value)| value));
        let [(usual, _), _, ..] = counted[..] else { continue };
        let listed = counted.iter().take(MOST_LISTED);
        let listed = listed.map(|&(value, times)| format!("{value} in {}", count(times, "game")));
        let more = (counted.len() > MOST_LISTED).then(|| "others".to_owned());
        faults.push(format!("{} {noun} ({})", counted.len(), list(listed.chain(more), "and")));
        games.extend(values.iter().find(|(_, value)| value == usual).map(|&(game, _)| game));
        games.extend(values.iter().filter(|(_, value)| value != usual).map(|&(game, _)| game));
    }
    let message =
        format!("{} has {}, and counts as one player", entrant.name, list(&faults, "and"));
    let finding = EventFinding::across(Code::InconsistentPlayer, Vec::from_iter(games), message);
    (!faults.is_empty()).then_some(EventFinding { player: Some(player), ..finding })
}
