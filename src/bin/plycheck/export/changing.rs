//! The flags that change each game on its way out.

use clap::{Args, ValueEnum};
use plycheck_chess::notation::Language;
use plycheck_export::{Cut, CutPoint, Edits, FenComments, Strip, TagEdits};
use plycheck_pgn::write::Style;

#[derive(Args)]
#[command(next_help_heading = "Changing")]
pub(super) struct Changing {
    /// What to leave out of each game
    #[arg(long, value_name = "PART,…", value_delimiter = ',')]
    strip: Vec<Strippable>,
    /// Tags to leave out
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    strip_tag: Vec<String>,
    /// Set a tag in every game
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair)]
    set_tag: Vec<(String, String)>,
    /// Give a tag another name
    #[arg(long, value_name = "OLD=NEW", value_parser = pair)]
    rename_tag: Vec<(String, String)>,
    /// Write the tags' values in ASCII: Müller becomes Muller
    #[arg(long)]
    ascii_tags: bool,
    /// Set the ECO and Opening tags from the position reached
    #[arg(long)]
    add_opening: bool,
    /// Set the PlyCount tag
    #[arg(long)]
    add_ply_count: bool,
    /// Start each game after N half-moves; -N counts from the end, and `match` is where the query was met
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    from_ply: Option<CutPoint>,
    /// Stop each game after N half-moves; -N and `match` are as for --from-ply
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    to_ply: Option<CutPoint>,
    /// Write each variation as a game of its own
    #[arg(long)]
    split_variations: bool,
    /// Write the findings in as comments, so that any chess program shows them
    #[arg(long)]
    mark_findings: bool,
    /// Put a comment at the move where the query was met [default: MATCH]
    #[arg(long, value_name = "TEXT", num_args = 0..=1, require_equals = true, default_missing_value = "MATCH")]
    mark_matches: Option<String>,
    /// Write positions in as comments
    #[arg(long, value_name = "WHERE")]
    add_fen: Option<FenPlaces>,
    /// The most characters in a line of moves, or 0 for a line a game [default: 79]
    #[arg(long, value_name = "N")]
    line_width: Option<usize>,
    /// Keep the line breaks in comments, and lines that start with %
    #[arg(long)]
    keep_lines: bool,
    /// In pgn and san, write the piece letters of this language, such as de or fr
    #[arg(long, value_name = "CODE")]
    to_language: Option<Language>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Strippable {
    Comments,
    Nags,
    Variations,
    /// [%clk], [%emt] and engines' times in comments
    Clocks,
    /// [%eval] and engines' scores in comments
    Evals,
    /// All but the seven standard tags and those of a set-up position
    Tags,
}

#[derive(Clone, Copy, ValueEnum)]
enum FenPlaces {
    /// After every move
    All,
    /// After the last move of the main line
    Last,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("an = must stand between the two parts")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl Changing {
    pub fn style(&self) -> Style {
        let width = match self.line_width {
            None => Style::EXPORT.width,
            Some(0) => usize::MAX,
            Some(width) => width,
        };
        Style {
            width,
            keeps_lines: self.keep_lines,
            language: self.to_language.unwrap_or_default(),
        }
    }

    pub fn edits(self) -> Edits {
        let strips = |part| self.strip.contains(&part);
        Edits {
            strip: Strip {
                comments: strips(Strippable::Comments),
                nags: strips(Strippable::Nags),
                variations: strips(Strippable::Variations),
                clocks: strips(Strippable::Clocks),
                evals: strips(Strippable::Evals),
            },
            tags: TagEdits {
                rename: self.rename_tag,
                roster_only: strips(Strippable::Tags),
                strip: self.strip_tag,
                add_opening: self.add_opening,
                set: self.set_tag,
                ascii: self.ascii_tags,
                add_ply_count: self.add_ply_count,
            },
            cut: Cut { from: self.from_ply, to: self.to_ply },
            split_variations: self.split_variations,
            mark_findings: self.mark_findings,
            mark_matches: self.mark_matches,
            fen_comments: self.add_fen.map(|places| match places {
                FenPlaces::All => FenComments::All,
                FenPlaces::Last => FenComments::Last,
            }),
        }
    }
}
