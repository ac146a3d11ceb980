// What the program sends to both pages. `src/picture/game_data.rs` is the other side.

export type Side = "white" | "black";
export type Severity = "error" | "warning" | "note";

/** What an element may be filled with. Lists are flattened, and what is empty is left out. */
export type Child = Node | string | false | null | undefined | Child[];

export interface Shape {
  colour: string;
  path: string;
}

/** What a side has beside the board, in Crazyhouse or in Three-check. */
export interface Holdings {
  pocket?: { role: string; drop: string; count: number }[];
  checks?: { given: number; needed: number };
}

/** What a board shows. */
export interface Frame {
  fen?: string;
  last?: string[];
  check?: string;
  shapes?: Shape[];
  holdings?: [white: Holdings, black: Holdings];
}

/** The start of a game, or a move and the position after it. */
export interface Step extends Frame {
  parent?: number;
  depth?: number;
  branches?: boolean;
  number?: string;
  text: string;
  unplayed?: boolean;
  glyphs?: string;
  meaning?: string;
  preface?: string;
  comment?: string;
  opening?: string;
  evaluation?: [shown: string, chances: number];
  clock?: number;
}

export interface Finding {
  step: number;
  severity: Severity;
  code: string;
  message: string;
  line: number;
  notable: boolean;
  suggestions: string[];
  squares: string[];
}

export interface Player {
  name: string;
  rating: string | null;
}

export interface Game {
  title: string;
  white: Player;
  black: Player;
  result: string;
  occasion: string;
  tags: [name: string, value: string][];
  steps: Step[];
  findings: Finding[];
}
