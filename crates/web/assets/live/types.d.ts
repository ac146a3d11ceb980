// What the live page and the program say to each other. `src/state.rs` and `src/feedback.rs` are the other side.

import type { Game, Shape, Side } from "../common/types.js";

export interface LegalMove {
  uci: string;
  san: string;
  from: string;
  targets: string[];
  promotion: string | null;
  fen: string;
}

export interface ExplorerRow {
  san: string;
  opening: string | null;
  games: number;
  white: number;
  draws: number;
  black: number;
  rating: number | null;
}

export interface SheetCell {
  san: string;
  /** What the sheets have, if that is something else. */
  written: string | null;
  doubtful: boolean;
  answered: boolean;
}

export interface Sheet {
  summary: string;
  notes: string[];
  start: [number: number, isBlacks: boolean];
  cells: SheetCell[];
  /** What the move after the cursor may be, and the cells before it that were passed over. */
  choices: { san: string; percent: number }[];
  dropped: string[];
}

export interface State {
  revision: number;
  game: Game;
  cursor: number;
  side: Side;
  turn: Side;
  status: string;
  over: boolean;
  offer: Side | null;
  claim: { declare: string | null } | null;
  moves: LegalMove[];
  explorer: ExplorerRow[];
  tablebase: { verdict: string; moves: { san: string; result: string | null; label: string; dtz: number | null }[] } | null;
  book: { san: string; weight: number; share: number }[];
  task: { heading: string; text: string; answered: boolean; score: [right: number, done: number] } | null;
  sheet: Sheet | null;
  opponent: Side | null;
  resigner: Side;
  /** The comments at the cursor with their commands, and its glyphs. */
  notes: { preface: string | null; comment: string; nags: number[] };
  /** The name of the file that Save writes to. */
  file: string | null;
  unsaved: boolean;
  /** The name of the file whose games can be listed. */
  collection: string | null;
  place: { number: number | null; total: number; previous: boolean; next: boolean } | null;
  database: boolean;
  /** Whether the user's own game waits behind this one. */
  set_aside: boolean;
  /** The position that is being set up. */
  draft: { placement: string; turn: Side; castling: [letter: string, isGranted: boolean][]; problem: string | null } | null;
  pupil: string | null;
  /** What others have done to the game's file. */
  file_change: { text: string; conflict: boolean; reloadable: boolean } | null;
  /** The games that earlier sessions left unsaved. */
  recoverable: string[];
}

/** A part of the page. It draws each state, and keeps nothing that the session knows. */
export type Panel = (state: State) => void;

export type Bot = { level: string; side: string };

export type Remedy = "save-as-utf8" | "download";

export interface Listing {
  /** The action that opens a row by its number. */
  opens: "open" | "top";
  rows: { number: number; title: string; result: string; details: string }[];
  skipped: number;
  total: number;
}

export interface Analysis {
  engine: string;
  fen: string;
  lines: { evaluation: string; chances: number; moves: string; arrow: Shape | null }[];
}

export interface ActionResponse {
  state: State;
  remarks: string[];
  tone: "note" | "right" | "wrong";
  refusal: string | null;
  /** For a question: the words for yes, and for the other way if there is one. */
  answers: [yes: string, otherwise: string | null] | null;
  /** Other ways to keep a game that could not be saved. */
  remedies: Remedy[];
  /** The squares that a hint points at. */
  marked: string[];
  listing: Listing | null;
  analysis: Analysis | null;
}

export type Action = string | Record<string, unknown>;
export type Consent = { confirmed?: boolean; declined?: boolean };
