//! Following a script on standard input.

use std::io::{self, BufRead, BufReader};

use encoding_rs_io::DecodeReaderBytes;
use plycheck_pgn::grammar::{Decoder, EncodingGuess};
use plycheck_session::Statements;

use super::runner::{Flow, Repl};
use crate::failure::Failure;

impl Repl<'_> {
    /// Runs statements until the input ends or one quits.
    pub fn follow_script(&mut self) -> Result<Flow, Failure> {
        let mut statements = Statements::default();
        for bytes in BufReader::new(DecodeReaderBytes::new(io::stdin())).split(b'\n') {
            let bytes = bytes?;
            let encoding = EncodingGuess::of(&bytes).map(|guess| guess.encoding);
            let text = Decoder::new(&bytes, encoding).decode(&bytes);
            let lines = text.strip_suffix('\r').unwrap_or(&text).split('\r');
            let ready: Vec<String> = lines.flat_map(|line| statements.push(line)).collect();
            for statement in ready {
                if self.statement(&statement)? == Flow::Quit {
                    return Ok(Flow::Quit);
                }
            }
        }
        statements.flush().map_or(Ok(Flow::Go), |statement| self.statement(&statement))
    }
}
