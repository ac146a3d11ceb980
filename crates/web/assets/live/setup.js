// The board on which a position is set up. The session has the position, and says what is wrong with it.

/** @import { Connection } from "./connection.js" */
/** @import { Bot, Panel, State } from "./types.js" */
import { Board, pieceDrawing } from "../common/board.js";
import { button, byId, element, fill, onClicks, typed } from "../common/dom.js";
import { perform } from "./actions.js";
import { enable } from "./controls.js";
import { dialog, say } from "./dialogs.js";

const PALETTE = ["white", "black"].flatMap((side) => ["king", "queen", "rook", "bishop", "knight", "pawn"].map((role) => `${side}-${role}`));
/** @type {Record<string, string>} */
const CASTLING_LABELS = { K: "White O-O", Q: "White O-O-O", k: "Black O-O", q: "Black O-O-O" };

/**
 * @param {Connection} connection
 * @param {() => Bot | null} chosenBot who is to be played from the position
 * @returns {Panel}
 */
export function setupPanel(connection, chosenBot) {
  const [box, draftBoard, turn] = [dialog("placing"), new Board(byId("draft-board")), typed("draft-turn", HTMLSelectElement)];
  const edit = (/** @type {unknown} */ change) => perform(connection, { setup: [change] }, byId("draft-message"));
  /** @type {string | null} `null` takes pieces off. */
  let held = PALETTE[0];

  /** @param {string | null} piece */
  function tool(piece) {
    const hold = () => {
      held = piece;
      for (const other of byId("palette").children) other.ariaPressed = String(other === made);
    };
    const made = button(piece ? "" : "eraser", hold, piece ? pieceDrawing(piece) : "Take off");
    made.ariaLabel = piece?.replace("-", " ") ?? "Take off";
    made.ariaPressed = String(piece === held);
    return made;
  }

  /** @param {string} square */
  const put = (square) => edit({ put: [square, draftBoard.pieces.get(square) === held ? null : held] });

  /** @param {[letter: string, isGranted: boolean]} right */
  function castlingBox([letter, isGranted]) {
    const input = Object.assign(element("input", ""), { type: "checkbox", value: letter, checked: isGranted });
    return element("label", "", input, CASTLING_LABELS[letter]);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {string} square
   */
  function onKey(event, square) {
    const squares = /** @type {HTMLElement[]} */ ([...draftBoard.grid.children]);
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 }[event.key];
    if (step) squares[squares.findIndex((other) => other.dataset.square === square) + step]?.focus();
    else if (event.key === "Enter" || event.key === " ") put(square);
    else return;
    event.preventDefault();
  }

  fill(byId("palette"), [...PALETTE, null].map(tool));
  for (const [name, square] of draftBoard.squares) {
    square.tabIndex = name === "e1" ? 0 : -1;
    square.addEventListener("click", () => put(name));
    square.addEventListener("keydown", (event) => onKey(event, name));
  }
  turn.addEventListener("change", () => edit({ turn: turn.value }));
  byId("draft-castling").addEventListener("change", () => {
    const granted = [...byId("draft-castling").querySelectorAll("input")].filter((input) => input.checked);
    edit({ castling: granted.map((input) => input.value).join("") });
  });
  const giveUp = () => perform(connection, "stop");
  box.addEventListener("cancel", giveUp);
  onClicks({
    "draft-clear": () => edit("clear"),
    "draft-start": () => edit("start"),
    "draft-cancel": giveUp,
    "draft-done": () => perform(connection, { "setup-done": chosenBot() }, byId("draft-message")),
  });

  let shownRights = "";
  return (/** @type {State} */ { draft, side }) => {
    if (!draft) return box.close();
    if (!box.open) box.showModal();
    draftBoard.turn(side);
    draftBoard.show({ fen: draft.placement }, { slide: false });
    turn.value = draft.turn;
    // Boxes that are made afresh would lose the focus.
    const rights = draft.castling.map(([letter]) => letter).join("");
    if (rights !== shownRights) fill(byId("draft-castling"), draft.castling.map(castlingBox));
    shownRights = rights;
    byId("draft-castling").querySelectorAll("input").forEach((input, index) => (input.checked = draft.castling[index][1]));
    say([draft.problem ? `It cannot be played from: ${draft.problem}.` : "It can be played from."], draft.problem ? "wrong" : "right", byId("draft-problem"));
    enable({ "draft-done": !draft.problem });
  };
}
