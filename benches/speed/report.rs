//! A large open as FIDE's report, to time the ranking on.

use std::fmt::Write;

const PLAYERS: usize = 2_000;
const ROUNDS: usize = 11;

/// Neighbours in the standings meet, with some byes, forfeits and withdrawals.
pub fn generate() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut halves, mut cells) = (vec![0; PLAYERS], vec![String::new(); PLAYERS]);
    let leaves: Vec<usize> = (0..PLAYERS).map(|_| random.usize(1..20 * ROUNDS)).collect();
    for round in 0..ROUNDS {
        let (mut present, absent): (Vec<usize>, Vec<usize>) =
            (0..PLAYERS).partition(|&player| round < leaves[player] && random.u8(..50) > 0);
        random.shuffle(&mut present);
        present.sort_by_key(|&player| halves[player]);
        let mut note = |player: usize, cell: String, scored: u32| {
            cells[player] += &cell;
            halves[player] += scored;
        };
        for player in absent {
            let (code, scored) = if round < leaves[player] { ('H', 1) } else { ('Z', 0) };
            note(player, format!("  0000 - {code}"), scored);
        }
        for pair in present.rchunks(2) {
            let &[white, black] = pair else {
                note(pair[0], "  0000 - U".into(), 2);
                continue;
            };
            let (ours, theirs, scored) = match random.u8(..100) {
                ..2 => ('+', '-', 2),
                2..40 => ('1', '0', 2),
                40..70 => ('=', '=', 1),
                70.. => ('0', '1', 0),
            };
            note(white, format!("  {:4} w {ours}", black + 1), scored);
            note(black, format!("  {:4} b {theirs}", white + 1), 2 - scored);
        }
    }
    let mut report = "012 Benchmark\n042 2026/03/14\n092 Individual: Swiss-System\n".to_owned();
    for (number, (halves, cells)) in (1..).zip(halves.into_iter().zip(cells)) {
        let (name, rating, points) =
            (format!("Player {number}"), 2700 - number / 2, f64::from(halves) / 2.0);
        _ = writeln!(
            report,
            "001 {number:4}      {name:33} {rating} {:27}{points:4.1}     {cells}",
            ""
        );
    }
    report
}
