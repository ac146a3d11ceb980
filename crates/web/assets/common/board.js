// The board of both pages. It draws what it is given and knows no rules.

/** @import { Frame, Shape, Side } from "./types.js" */
import { drawing, element, fill } from "./dom.js";

const FILES = "abcdefgh";
const EMPTY_BOARD = "8/8/8/8/8/8/8/8";
/** @type {Record<string, string>} */
const ROLES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/** @type {(side: Side) => Side} */
export const opposite = (side) => (side === "white" ? "black" : "white");

/**
 * The pieces of a FEN by square, each as "white-king" and so on.
 * @param {string} fen
 */
function placement(fen) {
  /** @type {Map<string, string>} */
  const pieces = new Map();
  for (const [index, row] of fen.split(/[ []/)[0].replaceAll("~", "").split("/").entries()) {
    [...row.replace(/\d/g, (gap) => " ".repeat(Number(gap)))].forEach((letter, file) => {
      const role = ROLES[letter.toLowerCase()];
      if (role) pieces.set(FILES[file] + (8 - index), `${letter < "a" ? "white" : "black"}-${role}`);
    });
  }
  return pieces;
}

/** @param {string} piece */
export function pieceDrawing(piece) {
  const attributes = { class: "piece", viewBox: "0 0 100 100", "aria-hidden": "true" };
  return drawing("svg", attributes, drawing("use", { href: `#${piece}` }));
}

export class Board {
  /** @type {Map<string, HTMLElement>} */
  squares = new Map();
  /** @type {Map<string, string>} */
  pieces = new Map();
  /** @type {Side} */
  side = "white";

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.grid = element("div", "squares");
    this.shapes = drawing("svg", { class: "shapes", viewBox: "0 0 800 800", "aria-hidden": "true" });
    for (let rank = 8; rank >= 1; rank--) {
      [...FILES].forEach((file, index) => {
        const square = element("div", (index + rank) % 2 ? "square dark" : "square light");
        square.dataset.square = file + rank;
        this.squares.set(file + rank, square);
      });
    }
    fill(root, this.grid, this.shapes);
    this.turn("white");
  }

  /**
   * Puts `side` at the bottom.
   * @param {Side} side
   */
  turn(side) {
    if (side === this.root.dataset.side) return;
    this.side = this.root.dataset.side = side;
    const squares = [...this.squares];
    if (side === "black") squares.reverse();
    squares.forEach(([[file, rank], square], index) => {
      square.dataset.rank = index % 8 === 0 ? rank : "";
      square.dataset.file = index >= 56 ? file : "";
    });
    const focused = squares.find(([, square]) => square === document.activeElement);
    fill(this.grid, squares.map(([, square]) => square));
    focused?.[1].focus();
  }

  /** @param {Frame} frame */
  show({ fen = EMPTY_BOARD, last = [], check, shapes = [] }, { slide = true } = {}) {
    const [old, pieces] = [this.pieces, placement(fen)];
    const left = [...old].filter(([name, piece]) => pieces.get(name) !== piece);
    this.pieces = pieces;
    this.root.dataset.fen = fen;
    for (const [name, square] of this.squares) {
      const piece = pieces.get(name);
      square.setAttribute("aria-label", piece ? `${name}, ${piece.replace("-", " ")}` : name);
      if (piece === old.get(name)) continue;
      fill(square, piece && pieceDrawing(piece));
      // One move empties or changes two squares at most; a jump through the game does not slide.
      const origin = slide && left.length <= 2 && left.find(([, gone]) => gone === piece);
      if (origin) this.slide(origin[0], square);
    }
    this.mark("last-move", last);
    this.mark("check", [check]);
    this.draw(shapes);
  }

  /** @param {Shape[]} shapes */
  draw(shapes) {
    fill(this.shapes, shapes.map(({ path, colour }) => drawing("path", { d: path, fill: colour })));
  }

  /**
   * Gives the class `kind` to these squares and no others.
   * @param {string} kind
   * @param {(string | undefined)[]} names
   */
  mark(kind, names) {
    for (const [name, square] of this.squares) square.classList.toggle(kind, names.includes(name));
  }

  /**
   * @param {string} from
   * @param {HTMLElement} to
   */
  slide(from, to) {
    const start = this.squares.get(from)?.getBoundingClientRect();
    if (!start || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const end = to.getBoundingClientRect();
    const frames = { translate: [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"], zIndex: [2, 2] };
    to.firstElementChild?.animate(frames, { duration: 160, easing: "ease-out" });
  }
}
