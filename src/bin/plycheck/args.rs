//! The flags that several commands share.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use plycheck::{Code, Encoding, Language, Options};
use plycheck_io::{Batch, Shard};

use crate::failure::Failure;

pub fn code() -> impl TypedValueParser<Value = Code> {
    PossibleValuesParser::new(Code::ALL.iter().map(|code| code.name()))
        .try_map(|name| name.parse::<Code>())
}

pub fn game_number(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("games are numbered from 1")
}

pub fn thread_count(text: &str) -> Result<u16, &'static str> {
    text.parse()
        .ok()
        .filter(|count| (1..=1024).contains(count))
        .ok_or("give a number from 1 to 1024")
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum AnswerFormat {
    /// Tables
    Human,
    /// JSON
    Json,
}

/// How PGN is read.
#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Reading {
    /// The language of the piece letters: en, de, fr, es, it, nl, pt, ru, pl or cs [default: en]
    #[arg(long, value_name = "CODE")]
    pub language: Option<Language>,
    /// The input's encoding, such as windows-1251, where it is not UTF-8 [default: guessed]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// How many threads work [default: one a core]
    #[arg(long, value_name = "N", value_parser = thread_count)]
    threads: Option<u16>,
    /// How many bytes a thread takes at a time, which changes no result
    #[arg(long, value_name = "N", hide = true)]
    chunk_bytes: Option<usize>,
}

impl Reading {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.language, options.encoding) = (self.language.unwrap_or_default(), self.encoding);
        options
    }

    pub fn batch(&self, paths: Vec<PathBuf>) -> Batch {
        let batch = plycheck_database::batch(paths, self.options());
        let threads = self.threads.map_or(batch.threads, usize::from);
        Batch { threads, chunk_bytes: self.chunk_bytes.unwrap_or(batch.chunk_bytes), ..batch }
    }

    /// With no path, standard input is read, unless someone would have to type into it.
    pub fn batch_or_stdin(&self, paths: Vec<PathBuf>) -> Result<Batch, Failure> {
        if paths.is_empty() && io::stdin().is_terminal() {
            return Err(Failure::NoPath);
        }
        Ok(self.batch(if paths.is_empty() { vec!["-".into()] } else { paths }))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct Sharing {
    /// Work on only the Kth of N shares of the games, to spread a job over machines
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
}

/// How PGN is read by a command whose work can be shared out.
#[derive(Args)]
pub struct BulkReading {
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    sharing: Sharing,
}

impl BulkReading {
    pub fn options(&self) -> Options {
        self.reading.options()
    }

    pub fn batch(&self, paths: Vec<PathBuf>) -> Batch {
        Batch { shard: self.sharing.shard, ..self.reading.batch(paths) }
    }

    pub fn batch_or_stdin(&self, paths: Vec<PathBuf>) -> Result<Batch, Failure> {
        Ok(self.batch(self.reading.batch_or_stdin(paths)?.paths))
    }
}
