//! The lines that a UCI engine sends.

use super::{OfferedOption, OptionKind};

/// A score from the side of the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MoverScore {
    Centipawns(i32),
    Mate(i32),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Info<'a> {
    pub depth: Option<u32>,
    pub rank: Option<usize>,
    pub score: Option<MoverScore>,
    /// The score is only a lower or an upper bound.
    pub bound: bool,
    /// Whether any position was found in endgame tablebases.
    pub has_tablebase_hits: bool,
    pub moves: Vec<&'a str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum UciLine<'a> {
    Name(String),
    Option(OfferedOption),
    UciOk,
    ReadyOk,
    Info(Info<'a>),
    BestMove(&'a str),
}

/// As the protocol asks, unknown words are passed over and the rest of the line is still read.
pub(super) fn parse(line: &str) -> Option<UciLine<'_>> {
    let mut words = line.split_whitespace();
    let joined = |words: &mut dyn Iterator<Item = &str>| words.collect::<Vec<_>>().join(" ");
    loop {
        return Some(match words.next()? {
            "id" if words.next()? == "name" => UciLine::Name(joined(&mut words)),
            "id" => return None,
            "option" => UciLine::Option(option(&words.collect::<Vec<_>>())?),
            "uciok" => UciLine::UciOk,
            "readyok" => UciLine::ReadyOk,
            "bestmove" => UciLine::BestMove(words.next().unwrap_or_default()),
            "info" => UciLine::Info(info(words)),
            _ => continue,
        });
    }
}

/// `name Hash type spin default 16 min 1 max 1024`. A name and a value may have several words.
fn option(words: &[&str]) -> Option<OfferedOption> {
    let (name, rest) = words.split_at(words.iter().position(|&word| word == "type")?);
    let is_keyword = |word: &str| matches!(word, "type" | "default" | "min" | "max" | "var");
    let fields = |keyword| {
        let fields = rest.chunk_by(move |_, next| !is_keyword(next));
        fields.filter(move |field| field[0] == keyword).map(|field| field[1..].join(" "))
    };
    let number = |keyword| fields(keyword).next()?.parse().ok();
    let kind = match fields("type").next()?.as_str() {
        "check" => OptionKind::Switch,
        "spin" => {
            OptionKind::Number(number("min").unwrap_or(i64::MIN), number("max").unwrap_or(i64::MAX))
        }
        "combo" => OptionKind::Choice(fields("var").collect()),
        "button" => OptionKind::Button,
        _ => OptionKind::Text,
    };
    let default = fields("default").next().unwrap_or_default();
    Some(OfferedOption { name: name.get(1..)?.join(" "), kind, default })
}

fn info<'a>(words: impl Iterator<Item = &'a str>) -> Info<'a> {
    let (mut info, mut words) = (Info::default(), words.peekable());
    while let Some(word) = words.next() {
        let mut number =
            || words.next()?.parse::<i32>().ok().map(|number| number.clamp(-1_000_000, 1_000_000));
        match word {
            "string" => break,
            "depth" => info.depth = number().and_then(|depth| depth.try_into().ok()),
            "multipv" => info.rank = number().and_then(|rank| rank.try_into().ok()),
            "tbhits" => info.has_tablebase_hits = words.next().is_some_and(|hits| hits != "0"),
            "cp" => info.score = number().map(MoverScore::Centipawns),
            "mate" => info.score = number().map(MoverScore::Mate),
            "lowerbound" | "upperbound" => info.bound = true,
            "pv" => {
                info.moves = std::iter::from_fn(|| {
                    words.next_if(|word| matches!(word.as_bytes(), [_, b'0'..=b'9' | b'@', ..]))
                })
                .collect()
            }
            _ => {}
        }
    }
    info
}

/// What the parser makes of a line, for the fuzzer.
pub fn read_engine_line(line: &str) -> String {
    format!("{:?}", parse(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_come_in_any_order_among_unknown_words() {
        let line = "joho info pv e2e4 e7e5 nps 5 score mate -3 upperbound multipv 2 depth 7 string depth 9";
        let info = Info {
            depth: Some(7),
            rank: Some(2),
            score: Some(MoverScore::Mate(-3)),
            bound: true,
            has_tablebase_hits: false,
            moves: vec!["e2e4", "e7e5"],
        };
        assert_eq!(parse(line), Some(UciLine::Info(info)));
        let style = OfferedOption {
            name: "Play Style".into(),
            kind: OptionKind::Choice(vec!["Very Solid".into(), "Risky".into()]),
            default: "Risky".into(),
        };
        let line = "option name Play Style type combo default Risky var Very Solid var Risky";
        assert_eq!(parse(line), Some(UciLine::Option(style)));
        assert_eq!(parse("id author uciok"), None);
    }
}
