//! Sorts the names in an event's games into players.

use std::collections::BTreeSet;
use std::hash::Hash;

use plycheck_chess::notation::{count, list};
use plycheck_pgn::finding::Code;
use rustc_hash::FxHashMap;

use super::{EventFinding, EventGame, EventSeat};
use plycheck_query::matching::fold;

/// In a shorter word, one other letter makes another name.
const SHORTEST_MISSPELT: usize = 5;
/// More names than this that share a word are not compared for misspellings.
const MOST_COMPARED: usize = 2_000;
/// Nor is a name with more letters than this, since the work grows with the cube of its length.
const LONGEST_COMPARED: usize = 100;

/// A player in an event. Where the games disagree, this has what most of them say.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// The name.
    pub name: String,
    /// The Elo rating.
    pub rating: Option<u16>,
    /// Such as `GM`.
    pub title: Option<String>,
    /// The FIDE ID.
    pub fide_id: Option<u64>,
}

/// The words of a name without case, accents or punctuation, in alphabetical order.
pub(crate) fn name_key(name: &str) -> Vec<String> {
    let mut words = name_words(name);
    words.sort_unstable();
    words
}

fn name_words(name: &str) -> Vec<String> {
    let folded = fold(name);
    let words = folded.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut words: Vec<String> = words.filter(|word| !word.is_empty()).map(str::to_owned).collect();
    if words.is_empty() {
        words.push(name.to_owned());
    }
    words
}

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
            && (are_spelt_alike(&self.words, &other.words)
                || is_short_for(&self.words, &other.words)
                || is_short_for(&other.words, &self.words))
            && self.can_be(other)
    }
}

fn is_too_long(words: &[String]) -> bool {
    words.iter().map(String::len).sum::<usize>() > LONGEST_COMPARED
}

/// Whether a name is one word of another, as a family name on a scoresheet is.
fn is_short_for(short: &[String], long: &[String]) -> bool {
    matches!(short, [word] if word.len() > 1 && long.len() > 1 && long.contains(word))
}

/// Whether the words pair off, each with itself, its initial or a misspelling, and one of them is
/// there in full both times.
fn are_spelt_alike(first: &[String], second: &[String]) -> bool {
    let is_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_alike = |a: &str, b: &str| {
        let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let is_initial = short.len() == 1 && long.starts_with(short);
        let is_misspelt =
            || short.len() >= SHORTEST_MISSPELT && strsim::damerau_levenshtein(a, b) == 1;
        is_word(a) && is_word(b) && (is_initial || is_misspelt())
    };
    let only_in = |words: &'_ [String], other: &[String]| -> Vec<String> {
        words.iter().filter(|word| !other.contains(word)).cloned().collect()
    };
    if first.len() != second.len()
        || [first, second].into_iter().any(is_too_long)
        || !first.iter().any(|word| word.len() > 1 && second.contains(word))
    {
        return false;
    }
    let (ours, theirs) = (only_in(first, second), only_in(second, first));
    ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(a, b)| is_alike(a, b))
}

/// Fills in every seat's player, and reports those on whom the games disagree.
pub(crate) fn identify(games: &mut [EventGame], findings: &mut Vec<EventFinding>) -> Vec<Entrant> {
    let mut people = by_name(games);
    merge_reordered(&mut people);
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
    players
}

fn by_name(games: &[EventGame]) -> Vec<Person> {
    let (mut people, mut known) = (Vec::<Person>::new(), FxHashMap::default());
    for (index, game) in games.iter().enumerate() {
        for (side, seat) in game.seats.iter().enumerate() {
            let Some(name) = &seat.name else { continue };
            let place = *known.entry(name_words(name)).or_insert(people.len());
            if place == people.len() {
                people.push(Person { words: name_key(name), ..Person::default() });
            }
            let person = &mut people[place];
            person.seats.push((index, side));
            person.rounds.extend(game.round.number);
            person.ids.extend(seat.fide_id);
            person.ratings.extend(seat.rating);
        }
    }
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

/// Wang Yang and Yang Wang are one, unless they meet or their IDs differ.
fn merge_reordered(people: &mut [Person]) {
    let mut firsts = FxHashMap::default();
    for index in 0..people.len() {
        let first = *firsts.entry(people[index].words.clone()).or_insert(index);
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
    }
}

/// The finding's games are the first that agrees with the others, and all that do not.
fn inconsistency(
    player: usize,
    entrant: &Entrant,
    seats: &[(usize, &EventSeat)],
) -> Option<EventFinding> {
    type SeatField = fn(&EventSeat) -> Option<String>;
    const FIELDS: [(&str, SeatField); 3] = [
        ("spellings", |seat| seat.name.as_ref().map(|name| format!("`{name}`"))),
        ("ratings", |seat| seat.rating.map(|rating| rating.to_string())),
        ("FIDE IDs", |seat| seat.fide_id.map(|id| id.to_string())),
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
