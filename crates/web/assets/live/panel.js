// The words and buttons round the board, as the state has them.

/** @import { GameTree } from "../common/game-tree.js" */
/** @import { State } from "./types.js" */
import { byId, element, fill } from "../common/dom.js";
import { capitalized, resultText } from "../common/words.js";
import { opposite } from "../common/board.js";
import { display, enable } from "./controls.js";

/**
 * @param {State} state
 * @param {GameTree} tree
 */
export function showPanel(state, tree) {
  const { cursor, task, offer, claim, opponent, collection } = state;
  const { depth, fen } = tree.steps[cursor];
  const declared = state.moves.find((move) => move.uci === claim?.declare);
  const isOpen = fen && !state.over && state.moves.length > 0 && state.game.result === "*";
  // A draw is offered after one's own move, or to the computer at any time.
  const offerer = opponent ? opposite(opponent) : opposite(state.turn);

  document.title = `${state.unsaved ? "• " : ""}${state.game.title} – plycheck`;
  fill(byId("status"), task?.heading ?? state.status.replace(/1-0|0-1|1\/2-1\/2/, resultText));
  // A game without players, such as a study's chapter, is known by its Event.
  fill(byId("event"), !task && state.game.tags.some(([name, value]) => name === "Event" && value === state.game.title) && state.game.title);
  fill(byId("opening"), !task && tree.opening(cursor));
  fill(byId("train"), state.pupil ? [element("span", "", "Train: "), state.pupil] : "Train");
  fill(byId("draw"), `${capitalized(offerer)} offers a draw`);
  fill(byId("claim"), declared ? `Claim with ${declared.san}` : "Claim draw");
  byId("claim").classList.toggle("primary", Boolean(claim));
  display({
    offer,
    "set-aside": state.set_aside,
    games: collection || state.database,
    "own-file": collection,
    here: collection,
    "here-in-database": state.database,
    coaching: task || (opponent && isOpen),
    endings: !task && (isOpen || claim),
    tools: !task,
  });
  enable({
    back: cursor > 0,
    forward: tree.children[cursor].length,
    draw: isOpen && !offer,
    resign: isOpen,
    promote: depth,
    delete: cursor > 0,
    undo: !task,
    redo: !task,
  });
}
