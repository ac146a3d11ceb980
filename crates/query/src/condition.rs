//! The tests on a whole game.

use plycheck_chess::{Color, Variant};
use plycheck_pgn::finding::Code;
use plycheck_pgn::grammar::Date;

use crate::candidate::{Candidate, GameSummary};
use crate::logic::{Logic, Truth};
use crate::matching::{Player, RoundLabel, fold};
use crate::position_test::{PositionSequence, PositionTest};
use crate::property::{Field, Property};
use crate::sample::Sample;
use crate::tag_condition::TagCondition;
use crate::term::{Relation, Term, Value};
use crate::text_pattern::TextPattern;

#[derive(Clone, Debug)]
pub(crate) enum GameTest {
    Compare(Term<Property>, Relation, Term<Property>),
    /// A date stands in this relation whatever its unknown digits are.
    Dated(Property, Relation, Date),
    Matches(Term<Property>, TextPattern),
    Known(Property),
    Annotated(Annotation),
    Plays(Player, Option<Color>),
    Finding(Code),
    Reaches(PositionSequence),
    /// A tag's value or a part of it, without regard to accents.
    Tagged(TagCondition),
    /// The opening's name has each of these words.
    OpeningWords(String),
    /// The main tags hold each of these folded words.
    Words(String),
    AtBoard {
        round: u32,
        board: u32,
    },
    Sampled(Sample),
}

/// The games that `player` has with `side`, or else with either colour.
pub(crate) fn plays(player: &Player, side: Option<Color>) -> Logic<GameTest> {
    Logic::Test(GameTest::Plays(player.clone(), side))
}

pub(crate) fn player_of(condition: &Logic<GameTest>) -> Option<(&Player, Option<Color>)> {
    let Logic::Test(GameTest::Plays(player, side)) = condition else { return None };
    Some((player, *side))
}

/// What may stand among a game's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Annotation {
    Clocks,
    Evals,
    Comments,
    Variations,
}

impl Annotation {
    pub const NAMED: [(&str, Annotation); 4] = [
        ("clocks", Annotation::Clocks),
        ("evals", Annotation::Evals),
        ("comments", Annotation::Comments),
        ("variations", Annotation::Variations),
    ];

    fn is_in(self, game_summary: &GameSummary) -> bool {
        match self {
            Annotation::Clocks => game_summary.clocks,
            Annotation::Evals => game_summary.evals,
            Annotation::Comments => game_summary.comments,
            Annotation::Variations => game_summary.variations,
        }
    }
}

impl GameTest {
    /// Positions are the matcher's to look at, so `Reaches` is never known here.
    pub fn truth(&self, game: &dyn Candidate) -> Truth {
        let atom = |property: &Property| property.value(game);
        Some(match self {
            GameTest::Compare(left, relation, right) => {
                relation.holds(&left.value(&atom)?, &right.value(&atom)?)
            }
            GameTest::Dated(property, relation, bound) => {
                let value = property.value(game)?.known();
                let date = value.text().and_then(|text| Date::parse(text.as_bytes()));
                is_surely(date, *relation, *bound)
            }
            GameTest::Matches(term, pattern) => pattern.is_in(&term.value(&atom)?),
            GameTest::Known(property) => property.value(game)?.is_known(),
            GameTest::Annotated(annotation) => annotation.is_in(&game.game_summary()?),
            GameTest::Plays(player, side) => {
                let sides = side.as_ref().map_or(&Color::ALL[..], std::slice::from_ref);
                let mut names =
                    sides.iter().filter_map(|side| game.tag(side.pick("White", "Black")));
                names.any(|name| player.matches(&name))
            }
            GameTest::Finding(code) => game.game_summary()?.findings.contains(*code),
            GameTest::Reaches(_) => return None,
            GameTest::Tagged(condition) => condition.is_met(&condition.property.value(game)?),
            GameTest::OpeningWords(words) => {
                game.game_summary()?;
                game.opening().is_some_and(|opening| opening.matches(words))
            }
            GameTest::Words(words) => {
                let names = ["White", "Black", "Result", "Date", "Event", "Round", "Site"];
                let all = fold(&names.map(|name| game.tag(name).unwrap_or_default()).join(" "));
                words.split([' ', ',']).all(|word| all.contains(word))
            }
            GameTest::AtBoard { round, board } => {
                RoundLabel::parse(game.tag("Round").as_deref(), game.tag("Board").as_deref())
                    .is_at(*round, *board)
            }
            GameTest::Sampled(sample) => sample.takes_game(game.id()?),
        })
    }

    /// The fields and tags that it names.
    pub fn properties(&self) -> Vec<&Property> {
        match self {
            GameTest::Compare(left, _, right) => [left.atoms(), right.atoms()].concat(),
            GameTest::Matches(term, _) => term.atoms(),
            GameTest::Dated(property, ..) | GameTest::Known(property) => vec![property],
            GameTest::Tagged(condition) => vec![&condition.property],
            _ => Vec::new(),
        }
    }

    /// With colours and ranks exchanged in its tests on positions.
    pub fn mirrored(&self) -> GameTest {
        match self {
            GameTest::Reaches(sequence) => GameTest::Reaches(sequence.mirrored()),
            other => other.clone(),
        }
    }
}

fn is_surely(date: Option<Date>, relation: Relation, bound: Date) -> bool {
    let Some(date) = date else { return relation == Relation::Unequal };
    let (from, until) = (date.earliest >= bound.earliest, date.latest <= bound.latest);
    match relation {
        Relation::Equal => from && until,
        Relation::Unequal => !(from && until),
        Relation::Less => date.latest < bound.earliest,
        Relation::AtMost => until,
        Relation::Greater => date.earliest > bound.latest,
        Relation::AtLeast => from,
    }
}

/// The variants that a condition asks for by their field, their tag or a position of theirs.
pub(crate) fn named_variants(condition: &Logic<GameTest>) -> Vec<Variant> {
    let test = match condition {
        Logic::All(parts) | Logic::Any(parts) => {
            return parts.iter().flat_map(named_variants).collect();
        }
        // `not reaches(position(…))` is about the position's variant too.
        Logic::Not(inner) => return inner.tests().into_iter().flat_map(variants_reached).collect(),
        Logic::Test(test) => test,
    };
    let is_variant = |property: &&Property| property.to_string().eq_ignore_ascii_case("variant");
    if !test.properties().iter().any(is_variant) {
        return variants_reached(test);
    }
    let is_named = |variant: &Variant| {
        let mut values =
            [variant.name(), variant.label()].into_iter().map(|it| Value::Text(it.into()));
        match test {
            GameTest::Compare(_, Relation::Equal, Term::Text(label)) => {
                label.parse() == Ok(*variant)
            }
            GameTest::Matches(_, pattern) => values.any(|value| pattern.is_in(&value)),
            GameTest::Tagged(tagged) => values.any(|value| tagged.is_met(&value)),
            _ => false,
        }
    };
    Variant::ALL.iter().copied().filter(is_named).collect()
}

fn variants_reached(test: &GameTest) -> Vec<Variant> {
    let GameTest::Reaches(sequence) = test else { return Vec::new() };
    let tests = sequence.0.iter().flat_map(|streak| streak.condition.tests());
    tests
        .filter_map(
            |it| if let PositionTest::Holds(variant, _) = it { Some(*variant) } else { None },
        )
        .collect()
}

/// The highest number that a matching game can have.
pub(crate) fn last_game(condition: &Logic<GameTest>) -> Option<u64> {
    match condition {
        Logic::All(parts) => parts.iter().filter_map(last_game).min(),
        Logic::Any(parts) => {
            parts.iter().try_fold(0, |highest, part| Some(last_game(part)?.max(highest)))
        }
        Logic::Test(GameTest::Compare(
            Term::Atom(Property::Field(Field::Game)),
            relation,
            Term::Number(bound),
        )) => match relation {
            Relation::Equal | Relation::AtMost => Some(*bound as u64),
            Relation::Less => Some((bound.ceil() as u64).saturating_sub(1)),
            Relation::Unequal | Relation::Greater | Relation::AtLeast => None,
        },
        Logic::Test(_) | Logic::Not(_) => None,
    }
}
