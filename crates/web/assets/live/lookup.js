// What the tablebases and the opening book have for the position.

/** @import { LegalMove, Panel, State } from "./types.js" */
import { byId, element, typed } from "../common/dom.js";
import { display } from "./controls.js";
import { fillMoveTable } from "./explorer.js";

/**
 * @param {(move: LegalMove) => void} onPlay
 * @returns {Panel}
 */
export function lookupPanel(onPlay) {
  /** @type {State["opponent"]} */
  let lastOpponent = null;
  return ({ tablebase, book, moves, opponent }) => {
    // Against the computer the moves are the player's to find, so they start folded away.
    if (opponent !== lastOpponent) typed("tablebase", HTMLDetailsElement).open = opponent === null;
    lastOpponent = opponent;
    byId("tablebase-verdict").textContent = tablebase?.verdict ?? "";
    const results = (tablebase?.moves ?? []).map(({ san, result, label, dtz }) => ({
      san,
      cells: [element("span", `forced ${result ?? "unknown"}`, label), String(dtz ?? "")],
    }));
    fillMoveTable("tablebase-moves", ["Result", "Half-moves to a capture, pawn move or mate"], results, moves, onPlay);
    const weights = book.map(({ san, weight, share }) => ({ san, cells: [weight.toLocaleString("en"), `${(100 * share).toFixed(1)}%`] }));
    fillMoveTable("book-moves", ["Weight", "Share"], weights, moves, onPlay);
    display({ tablebase, book: book.length > 0 });
  };
}
