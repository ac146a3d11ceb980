//! The `id` of a game. Users store it and join tables by it, so the way it is made never changes.

use std::fmt;

use plycheck_chess::{Move, Outcome, Position};
use plycheck_pgn::grammar::{Date, is_known};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128, xxh3_128_with_seed};

/// A digest of a game's tags and main line, shown as 32 hexadecimal digits. Layout, encoding,
/// notation, annotations and the order of the tags do not change it, and nor does an export.
///
/// With 64 bits, two of Lichess's games would be likely to share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameId(pub u128);

impl GameId {
    /// Of a game with these names and values as tags. `start` is `None` if it cannot be replayed,
    /// and `moves` is the main line as far as it replays.
    pub fn new(
        tags: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
        result: Outcome,
        start: Option<&Position>,
        moves: impl IntoIterator<Item = Move>,
    ) -> GameId {
        let mut bytes = Vec::with_capacity(512);
        let digests = tags.into_iter().filter_map(|(name, value)| {
            tag_digest(name.as_ref(), value.as_ref(), start.is_some(), &mut bytes)
        });
        let tags = digests.fold(0, u128::wrapping_add);
        bytes.clear();
        bytes.extend(tags.to_le_bytes());
        bytes.extend(result.as_str().bytes());
        if let Some(start) = start {
            bytes.push(u8::from(start.is_chess960()));
            bytes.extend(start.key().0.to_le_bytes());
            let codes = Vec::from_iter(moves.into_iter().map(|mv| mv.code().to_le_bytes()));
            bytes.extend_from_slice(codes.as_flattened());
        }
        GameId(xxh3_128(&bytes))
    }
}

/// `None` for a tag that says nothing, or only what the result and the start position say.
fn tag_digest(name: &str, value: &str, has_start: bool, bytes: &mut Vec<u8>) -> Option<u128> {
    bytes.clear();
    bytes.extend(name.bytes().map(|it| if it == b' ' { b'_' } else { it.to_ascii_lowercase() }));
    let date = match &bytes[..] {
        _ if !is_known(value) => return None,
        b"result" | b"originalresult" => return None,
        b"fen" | b"setup" | b"variant" if has_start => return None,
        b"date" | b"eventdate" | b"utcdate" => Date::parse(value.as_bytes()),
        _ => None,
    };
    let seed = xxh3_64(bytes);
    let (digest, value) = (|bytes: &[u8]| xxh3_128_with_seed(bytes, seed), value.trim_ascii());
    Some(match date {
        Some(date) => {
            digest(&(u64::from(date.latest) << 32 | u64::from(date.earliest)).to_le_bytes())
        }
        None if value.bytes().fold(b' ', u8::min) == b' ' => digest(value.as_bytes()),
        // A control character is written as a space.
        None => digest(&Vec::from_iter(value.bytes().map(|byte| byte.max(b' ')))),
    })
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digit = |place: usize| b"0123456789abcdef"[(self.0 >> (124 - 4 * place)) as usize % 16];
        f.write_str(str::from_utf8(&std::array::from_fn::<u8, 32, _>(digit)).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use plycheck_pgn::check::{Options, Verifier};

    use crate::{Candidate, CheckedGame};

    fn id(text: impl AsRef<[u8]>) -> String {
        let (text, mut verifier) = (text.as_ref(), Verifier::new(Options::default()));
        verifier.game(text, &mut ());
        CheckedGame::new(&mut verifier, text, 1).id().unwrap().to_string()
    }

    const GAME: &str = r#"[White "Müller"][Date "2024.03.09"][Result "1-0"] 1. e4 e5 2. Nf3 1-0"#;

    #[test]
    fn it_is_the_same_in_every_release() {
        assert_eq!(id(GAME), "6136bce0f550f249738cd809b0542866");
    }

    #[test]
    fn it_is_the_same_however_the_game_is_written() {
        let other = b"[date \"2024-3-9\"]\r\n[Site \"?\"]\r\n[White \"M\xFCller \"]\r\n\r\n\
            1.e2-e4! {best} (1.d4) e5 2.Ngf3 1-0";
        assert_eq!(id(other), id(GAME));
        for text in [
            GAME,
            r#"[FEN "4k3/8/8/8/8/8/8/R3K3 w Q -"][Result "won"] 1. O-O-O *"#,
            "[White \"A\tB\"][White \"C\"][Time Control \"60\"][Note \"a\"][Note \"b\"] 1. e4 *",
        ] {
            let exported = plycheck_pgn::game::read_game(
                text.as_bytes(),
                &mut Verifier::new(Options::default()),
            );
            assert_eq!(id(exported.to_string()), id(text), "{text}");
        }
    }

    #[test]
    fn any_other_tag_move_or_result_makes_another() {
        for (old, new) in [("White", "Black"), ("ü", "u"), ("09", "10"), ("f3", "c3"), ("1-0", "*")]
        {
            assert_ne!(id(GAME.replace(old, new)), id(GAME), "{new}");
        }
    }
}
