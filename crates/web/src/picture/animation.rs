//! A game as an animated GIF: one diagram a half-move, of which only the change is stored.

use std::cmp::Reverse;

use resvg::{tiny_skia, usvg};
use rustc_hash::FxHashMap;

use super::PictureError;
use super::diagram::{PIXELS, height, svg};
use plycheck_chess::Color;
use plycheck_pgn::game::{Game, NodeId};

/// The most half-moves that an animation shows: ten minutes of it.
pub(super) const MOST_PLIES: usize = 600;

// In hundredths of a second.
const MOVE_DELAY: u16 = 100;
const FINAL_DELAY: u16 = 400;

/// The palette's entry for a pixel that stays as it was.
const UNCHANGED: u8 = 0;

type Rgb = [u8; 3];

/// The main line as an animation.
pub(super) fn gif(game: &Game, side: Color) -> Result<Vec<u8>, PictureError> {
    let nodes: Vec<NodeId> = game.played_line().collect();
    let plies = nodes.len().saturating_sub(1);
    if plies > MOST_PLIES {
        return Err(PictureError::LongAnimation(plies));
    }
    let height = height(game.position(Game::START));
    let mut encoder = gif::Encoder::new(Vec::new(), PIXELS, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut shown = Vec::new();
    for (ply, &node) in nodes.iter().enumerate() {
        let pixels = rasterize(&svg(game, node, side), height)?;
        let delay = if ply == plies { FINAL_DELAY } else { MOVE_DELAY };
        let frame = gif::Frame { delay, ..change(&shown, &pixels) };
        encoder.write_frame(&frame)?;
        shown = pixels;
    }
    Ok(encoder.into_inner()?)
}

fn rasterize(svg: &str, height: u16) -> Result<Vec<Rgb>, PictureError> {
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default())?;
    let mut canvas =
        tiny_skia::Pixmap::new(PIXELS.into(), height.into()).ok_or(PictureError::Canvas)?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut canvas.as_mut());
    Ok(canvas.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect())
}

/// The frame that turns `old` into `new`: the band of rows in which they differ.
fn change(old: &[Rgb], new: &[Rgb]) -> gif::Frame<'static> {
    let width = usize::from(PIXELS);
    let changed = |index: usize| Some(new[index]).filter(|colour| old.get(index) != Some(colour));
    let mut places = (0..new.len()).filter(|&index| changed(index).is_some());
    let top = places.next().map_or(0, |index| index / width);
    let bottom = places.next_back().map_or(top, |index| index / width) + 1;
    let band = || (top * width..bottom * width).map(changed);
    let (palette, entries) = palette(band().flatten());
    gif::Frame {
        top: top as u16,
        width: PIXELS,
        height: (bottom - top) as u16,
        dispose: gif::DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        palette: Some(palette.concat()),
        buffer: band().map(|pixel| pixel.map_or(UNCHANGED, |colour| entries[&colour])).collect(),
        ..gif::Frame::default()
    }
}

/// A palette, and the entry for each colour. The commonest colours stay exact, so flat areas
/// match from frame to frame; the rest, on edges, take the nearest.
fn palette(pixels: impl Iterator<Item = Rgb>) -> (Vec<Rgb>, FxHashMap<Rgb, u8>) {
    let mut counts = FxHashMap::<Rgb, u32>::default();
    pixels.for_each(|colour| *counts.entry(colour).or_default() += 1);
    let mut colours: Vec<Rgb> = counts.keys().copied().collect();
    colours.sort_unstable_by_key(|colour| (Reverse(counts[colour]), *colour));
    let mut palette = vec![Rgb::default()];
    let mut entries = FxHashMap::default();
    for (rank, colour) in colours.into_iter().enumerate() {
        let others = palette.iter().enumerate().skip(1);
        let nearest = others.map(|(entry, &other)| (distance(colour, other), entry)).min();
        // Rare colours earn an entry only by being unlike the others, or a glow would use them up.
        let alike = |gap| rank >= 32 && gap < 48;
        let entry = match nearest {
            Some((gap, entry)) if alike(gap) || palette.len() == 256 => entry,
            _ => {
                palette.push(colour);
                palette.len() - 1
            }
        };
        entries.insert(colour, entry as u8);
    }
    (palette, entries)
}

fn distance(one: Rgb, other: Rgb) -> u32 {
    one.into_iter().zip(other).map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
}
