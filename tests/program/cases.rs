//! Each file in `fixtures/cases` against its answer, as it is and as people might have saved it.

use crate::common::{Sandbox, fixture};
use serde_json::{Value, json};

/// The answers that are no field of a game's record. A missing field would equal any `null`.
const SPECIAL_KEYS: [&str; 5] =
    ["has", "lacks", "claims", "winner_cannot_mate", "result_contradicts_board"];

fn check(name: &str, wanted: &Value, game: &Value) {
    let findings = game["findings"].as_array().unwrap();
    let has = |code: &str| findings.iter().any(|finding| finding["code"] == code);
    let within = |part: &Value, whole: &Value| {
        part.as_object().unwrap().iter().all(|(key, value)| whole[key] == *value)
    };
    for (key, value) in wanted.as_object().unwrap() {
        assert!(
            game.get(key).is_some() || SPECIAL_KEYS.contains(&key.as_str()),
            "{name}: no {key}"
        );
        let list = || value.as_array().unwrap().iter();
        let holds = match key.as_str() {
            "has" => list().all(|part| findings.iter().any(|finding| within(part, finding))),
            "lacks" => list()
                .all(|code| !has(code.as_str().unwrap().parse::<plycheck::Code>().unwrap().name())),
            "tags" => within(value, &game["tags"]),
            "winner_cannot_mate" | "result_contradicts_board" => {
                *value == has(&key.replace('_', "-"))
            }
            "claims" => {
                let claims =
                    findings.iter().filter(|finding| finding["code"] == "missed-draw-claim");
                *value
                    == claims
                        .map(|claim| json!([claim["side"], claim["rule"], claim["ply"]]))
                        .collect::<Value>()
            }
            _ => game[key] == *value,
        };
        assert!(holds, "{name}: {key} should be {value} in {game}");
    }
}

#[test]
fn every_case_gets_its_answer_in_every_saved_form() {
    let cases: Vec<Value> =
        serde_json::from_slice(&std::fs::read(fixture("cases/cases.json")).unwrap()).unwrap();
    assert!(cases.len() > 80);
    let sandbox = Sandbox::new();
    for case in cases {
        let name = case["name"].as_str().unwrap();
        let original = std::fs::read(fixture(&format!("cases/{name}.pgn"))).unwrap();
        let mut forms = vec![original.clone()];
        if let Some(text) = String::from_utf8(original).ok().filter(|text| !text.contains('\r')) {
            let wide = |bytes: fn(u16) -> [u8; 2]| {
                format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
            };
            forms.extend([wide(u16::to_le_bytes), wide(u16::to_be_bytes)]);
            let spaced = text.replace('\n', " \t\n");
            forms.extend(
                [
                    text.replace('\n', "\r\n"),
                    text.replace('\n', "\r"),
                    format!("\u{FEFF}{text}\x1a"),
                    spaced,
                ]
                .map(String::into_bytes),
            );
        }
        for form in forms {
            let flags =
                case["args"].as_array().into_iter().flatten().map(|flag| flag.as_str().unwrap());
            let run = sandbox
                .write("A case, é.PGN", form)
                .verify(&flags.chain(["A case, é.PGN"]).collect::<Vec<_>>());
            let (wanted, games) = (case["games"].as_array().unwrap(), run.games());
            assert_eq!(games.len(), wanted.len(), "{name}: {run:?}");
            wanted.iter().zip(&games).for_each(|(wanted, game)| check(name, wanted, game));
            assert_eq!(
                run.status == 1,
                wanted.iter().any(|game| game["status"] == "invalid"),
                "{name}"
            );
        }
    }
}
