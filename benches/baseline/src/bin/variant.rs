//! `variant NAME FILE` counts the games whose main line is legal in that variant.

use baseline::legal_games;
use shakmaty::variant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, name, path] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a variant and a file".into());
    };
    let legal_games = match name.as_str() {
        "crazyhouse" => legal_games::<variant::Crazyhouse>,
        "three-check" => legal_games::<variant::ThreeCheck>,
        "king-of-the-hill" => legal_games::<variant::KingOfTheHill>,
        "racing-kings" => legal_games::<variant::RacingKings>,
        "horde" => legal_games::<variant::Horde>,
        "atomic" => legal_games::<variant::Atomic>,
        "antichess" => legal_games::<variant::Antichess>,
        _ => return Err("no such variant".into()),
    };
    println!("{}", legal_games(std::fs::File::open(path)?)?);
    Ok(())
}
