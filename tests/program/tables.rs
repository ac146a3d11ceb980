//! Tables from the command line, and Parquet as other programs read it.

use crate::common::Sandbox;

const TIMED: &str = r#"[White "-persian-"][WhiteElo "1500"][TimeControl "60"]

1. e4 {[%eval 0.25] [%clk 0:00:59.5]} e5 {Grüße [%eval #-3]} *

[Event "No moves"]

*

[White "White, A."]

1. d4 $1 *
"#;

fn timed_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.pgn", TIMED);
    sandbox
}

fn export(sandbox: &Sandbox, flags: &str) -> crate::common::Run {
    sandbox.run(&["export", "a.pgn"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

#[test]
fn rows_show_the_games_as_they_were_changed() {
    let sandbox = timed_games();
    let rows = |flags| export(&sandbox, flags).exits(0).out;
    assert_eq!(
        rows("--to csv --rows moves --columns file,game,White,san,clock,eval"),
        "file,game,White,san,clock,eval\na.pgn,1,'-persian-,e4,59.5,0.25\na.pgn,1,'-persian-,e5,,\n\
         a.pgn,3,\"White, A.\",d4,,\n"
    );
    assert_eq!(
        rows("--rows moves --columns White,clock,eval --strip clocks --no-formula-guard --limit 1"),
        "White,clock,eval\n-persian-,,0.25\n-persian-,,\n"
    );
}

#[test]
fn what_cannot_be_a_table_is_refused_before_anything_is_written() {
    let sandbox = timed_games();
    for (flags, advice) in [
        ("--columns san -o out.csv", "--rows moves"),
        ("--rows moves --columns board -o out.csv", "Parquet"),
        ("--rows moves -o out.pgn", "csv"),
        ("--row-where check -o out.csv", "add --rows moves"),
        ("--rows moves --row-where clok<3 -o out.csv", "did you mean `clock`?\n  clok<3\n  ^^^^"),
        ("--rows moves --row-sample 2 -o out.csv", "a share is from 0 to 1"),
        ("--append -o out.parquet", "append"),
        ("-o out.parquet.gz", "packed"),
    ] {
        export(&sandbox, flags).reports(2, &[advice]);
    }
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1);
}

#[test]
fn each_part_of_a_split_is_a_whole_parquet_file() {
    let sandbox = timed_games();
    export(&sandbox, "--rows moves --split 2 --dedupe -o out.parquet").exits(0);
    export(&sandbox, "--rows moves --games 3 -o last.parquet").exits(0);
    assert_eq!(sandbox.bytes("out-2.parquet"), sandbox.bytes("last.parquet"));
    assert!(sandbox.bytes("out-1.parquet").ends_with(b"PAR1"));
}

#[test]
#[ignore = "needs Python with pyarrow and duckdb"]
fn pyarrow_and_duckdb_read_the_same_typed_rows() {
    const SCRIPT: &str = r#"
import duckdb, pyarrow.parquet
table = pyarrow.parquet.read_table("moves.parquet")
rows = [tuple(row.values()) for row in table.to_pylist()]
assert rows == duckdb.sql("from 'moves.parquet'").fetchall()
coded = pyarrow.parquet.read_table("moves.parquet", read_dictionary=["White", "san"])
assert coded.to_pylist() == table.to_pylist()
assert pyarrow.parquet.read_table("none.parquet").num_rows == 0
assert pyarrow.parquet.read_table("games.parquet")["WhiteElo"].to_pylist() == [1500, None, None]
print(*table.schema.types)
for row in rows:
    print(ascii(row[:-1]), row[-1][12])
"#;
    let sandbox = timed_games();
    let columns = "game,White,WhiteElo,Site,san,clock,mate,nags,comment,board";
    export(&sandbox, &format!("--rows moves --columns {columns} -o moves.parquet")).exits(0);
    export(&sandbox, "--plies 99 -o none.parquet").exits(0);
    export(&sandbox, "-o games.parquet").exits(0);
    let read = sandbox.command("python3").args(["-c", SCRIPT]).output().unwrap();
    let expected = r"int64 string int64 string string double int64 string string fixed_size_binary[64]
(1, '-persian-', 1500, None, 'e4', 59.5, None, None, None) 1
(1, '-persian-', 1500, None, 'e5', None, -3, None, 'Gr\xfc\xdfe') 0
(3, 'White, A.', None, None, 'd4', None, None, '1', None) 1
";
    assert_eq!(
        String::from_utf8_lossy(&read.stdout),
        expected,
        "{}",
        String::from_utf8_lossy(&read.stderr)
    );
}

#[test]
fn a_slip_in_the_name_of_a_column_or_a_group_is_mentioned() {
    for args in [&["export", "--columns", "White,Speed"][..], &["stats", "--by", "Speed"]] {
        Sandbox::new()
            .feed(args, "[White \"A\"] 1. e4 *")
            .reports(0, &["Speed; did you mean `speed`?"]);
    }
}
