// The data of an exported page. `src/picture/report.rs` is the other side.

import type { Game, Side } from "../common/types.js";

export interface ReportGame extends Game {
  number: number;
  /** Only on a page that was made from several files. */
  file?: string;
  /** The players' names in plain letters, where they have others. */
  plain?: string[];
}

export interface Cell {
  text: string;
  /** The game that each word links to. */
  games?: (number | null)[];
  player?: number;
}

export interface Player {
  name: string;
  plain: string;
  games: number[];
}

export interface Table {
  caption: string;
  note: string;
  headings: string[];
  rows: Cell[][];
  minor: number[];
  /** How many columns name a row. */
  lead: number;
  folded: boolean;
}

export interface Report {
  title: string;
  side: Side;
  games: ReportGame[];
  players: Player[];
  tables: Table[];
  faults: { file: string; line: number; message: string }[];
}

/** A game of the page and a step of that game, both from 0. */
export interface Place {
  game: number;
  step?: number;
}
