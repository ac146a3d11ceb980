// Picks pieces up and puts them down, by click, drag, touch or keys. Which moves are legal is told to it.

/** @import { Board } from "../common/board.js" */
/** @import { Side } from "../common/types.js" */
/** @import { LegalMove } from "./types.js" */

const DRAG_THRESHOLD = 5;
/** @type {Record<string, [right: number, down: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {EventTarget | null | undefined} square */
const nameOf = (square) => (square instanceof HTMLElement ? square.dataset.square : undefined);

export class MoveInput {
  /** @type {LegalMove[]} */
  moves = [];
  /** @type {Side | undefined} */
  turn;
  /** @type {string | undefined} */
  held;
  /** @type {{ piece: SVGElement, home: DOMRect, again: boolean, x: number, y: number, moved: boolean } | undefined} */
  drag;
  /** Hears that the held piece, or the side to move, may have changed. */
  onHold = () => {};

  /**
   * @param {Board} board
   * @param {(from: string, to: string, dragged: boolean) => void} onMove hears of every attempt, so
   *   that an illegal one can be explained
   */
  constructor(board, onMove) {
    this.board = board;
    this.onMove = onMove;
    for (const [name, square] of board.squares) {
      square.role = "button";
      square.tabIndex = name === "e2" ? 0 : -1;
    }
    const { grid } = board;
    grid.addEventListener("pointerdown", (event) => this.press(event));
    grid.addEventListener("pointermove", (event) => this.pull(event));
    grid.addEventListener("pointerup", (event) => this.release(event));
    grid.addEventListener("pointercancel", () => this.letGo());
    // A square with the focus takes the arrow keys, which after a click should step through the game.
    grid.addEventListener("mousedown", (event) => event.preventDefault());
    // A tap's late click would land on the promotion picker that the tap has just opened.
    grid.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
    grid.addEventListener("keydown", (event) => this.key(event));
    // A screen reader clicks without a pointer.
    grid.addEventListener("click", (event) => event.detail === 0 && this.choose(nameOf(event.target)));
  }

  /**
   * @param {LegalMove[]} moves
   * @param {Side} [turn]
   */
  allow(moves, turn) {
    // An answer that leaves the position as it is, such as the engine's, must not drop the selected piece.
    const isSame = moves.length > 0 && moves[0].fen === this.moves[0]?.fen;
    this.moves = moves;
    this.turn = moves.length ? turn : undefined;
    if (isSame) return this.onHold();
    this.letGo();
    this.hold();
    this.board.mark("movable", [...this.board.pieces.keys()].filter((name) => this.owns(name)));
  }

  /** @param {string} name */
  owns(name) {
    return this.turn !== undefined && this.board.pieces.get(name)?.split("-")[0] === this.turn;
  }

  targets() {
    return this.moves.filter((move) => move.from === this.held).flatMap((move) => move.targets);
  }

  /** @param {string} [name] */
  hold(name) {
    this.held = name;
    this.board.mark("held", [name]);
    this.board.mark("target", this.targets());
    for (const [other, square] of this.board.squares) square.ariaPressed = String(other === name);
    this.onHold();
  }

  /** @param {string | undefined} name */
  choose(name) {
    if (!name || name === this.held) this.hold();
    else if (this.owns(name) && !this.targets().includes(name)) this.hold(name);
    else this.put(name, false);
  }

  /**
   * @param {string} to
   * @param {boolean} dragged
   */
  put(to, dragged) {
    const from = this.held;
    this.hold();
    if (from) this.onMove(from, to, dragged);
  }

  /**
   * The square in this column and row as the board is seen, if there is one.
   * @param {number} column
   * @param {number} row
   */
  squareAt(column, row) {
    const inside = [column, row].every((place) => place >= 0 && place < 8);
    return inside ? nameOf(this.board.grid.children[row * 8 + column]) : undefined;
  }

  /** @param {PointerEvent} event */
  under({ clientX, clientY }) {
    const { x, y, width } = this.board.grid.getBoundingClientRect();
    return this.squareAt(Math.floor(((clientX - x) / width) * 8), Math.floor(((clientY - y) / width) * 8));
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (!event.isPrimary) return;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const name = this.under(event);
    this.letGo();
    if (event.button !== 0 || !name) return this.hold();
    const again = name === this.held;
    if (!again) this.choose(name);
    const square = this.board.squares.get(name);
    if (name === this.held && square) this.grab(square, again, event);
  }

  /**
   * Starts to drag the piece in `home`.
   * @param {HTMLElement} home
   * @param {boolean} again whether it was held already
   * @param {PointerEvent} event
   */
  grab(home, again, event) {
    const piece = home.querySelector("svg");
    if (!piece) return;
    this.drag = { piece, home: home.getBoundingClientRect(), again, x: event.clientX, y: event.clientY, moved: false };
    this.board.grid.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  pull(event) {
    const { drag } = this;
    if (!drag || !event.isPrimary) return;
    drag.moved ||= Math.hypot(event.clientX - drag.x, event.clientY - drag.y) > DRAG_THRESHOLD;
    if (!drag.moved) return;
    const { x, y, width } = drag.home;
    drag.piece.classList.add("dragged");
    drag.piece.style.translate = `${event.clientX - x - width / 2}px ${event.clientY - y - width / 2}px`;
    this.board.mark("hovered", [this.under(event)]);
  }

  /** @param {PointerEvent} event */
  release(event) {
    const { drag } = this;
    if (!drag || !event.isPrimary) return;
    const name = this.under(event);
    this.letGo();
    if (name && name !== this.held) this.put(name, true);
    else if ((!name && drag.moved) || drag.again) this.hold();
  }

  letGo() {
    this.drag?.piece.classList.remove("dragged");
    this.drag?.piece.style.removeProperty("translate");
    this.drag = undefined;
    this.board.mark("hovered", []);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      const [right, down] = ARROWS[event.key];
      const index = [...this.board.grid.children].findIndex((square) => square === event.target);
      const next = this.squareAt((index % 8) + right, Math.floor(index / 8) + down) ?? nameOf(event.target);
      for (const [name, square] of this.board.squares) square.tabIndex = name === next ? 0 : -1;
      if (next) this.board.squares.get(next)?.focus();
    } else if (event.key === "Enter" || event.key === " ") {
      this.choose(nameOf(event.target));
    } else if (event.key === "Escape") {
      this.letGo();
      this.hold();
    } else {
      return;
    }
    event.preventDefault();
  }
}
