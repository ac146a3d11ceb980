//! `standard FILE` counts the games whose main line is legal.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::fs::File::open(std::env::args().nth(1).ok_or("give a file")?)?;
    println!("{}", baseline::legal_games::<shakmaty::Chess>(file)?);
    Ok(())
}
