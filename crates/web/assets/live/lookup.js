// What the tablebases and the opening book have for the position.

/** @import { Child } from "../common/types.js" */
/** @import { LegalMove, Panel, State } from "./types.js" */
import { button, byId, element, fill, typed } from "../common/dom.js";
import { display } from "./controls.js";

/**
 * @param {string} id
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
function fillTable(id, headings, rows) {
  /** @type {(kind: "th" | "td", contents: Child[]) => HTMLElement} */
  const line = (kind, contents) => element("tr", "", contents.map((cell) => element(kind, "", cell)));
  fill(byId(id), line("th", headings), rows.map((row) => line("td", row)));
}

/**
 * @param {(move: LegalMove) => void} onPlay
 * @returns {Panel}
 */
export function lookupPanel(onPlay) {
  /** @type {State["opponent"]} */
  let lastOpponent = null;
  return ({ tablebase, book, moves, opponent }) => {
    const pick = (/** @type {string} */ san) => {
      const legal = moves.find((move) => move.san === san);
      const control = button("move", () => legal && onPlay(legal), san);
      control.disabled = !legal;
      return control;
    };
    // Against the computer the moves are the player's to find, so they start folded away.
    if (opponent !== lastOpponent) typed("tablebase", HTMLDetailsElement).open = opponent === null;
    lastOpponent = opponent;
    byId("tablebase-verdict").textContent = tablebase?.verdict ?? "";
    const results = (tablebase?.moves ?? []).map(({ san, result, label, dtz }) => [
      pick(san),
      element("span", `forced ${result ?? "unknown"}`, label),
      String(dtz ?? ""),
    ]);
    fillTable("tablebase-moves", ["Move", "Result", "Half-moves to a capture, pawn move or mate"], results);
    const weights = book.map(({ san, weight, share }) => [pick(san), weight.toLocaleString("en"), `${(100 * share).toFixed(1)}%`]);
    fillTable("book-moves", ["Move", "Weight", "Share"], weights);
    display({ tablebase, book: book.length > 0 });
  };
}
