// The words and buttons round the board, as the state has them.

/** @import { GameTree } from "../common/game-tree.js" */
/** @import { State } from "./types.js" */
import { byId, element, fill, typed } from "../common/dom.js";
import { capitalized, resultText } from "../common/words.js";
import { opposite } from "../common/board.js";

/** @param {Record<string, unknown>} buttons whether each can be pressed, by its id */
function enable(buttons) {
  for (const [id, isEnabled] of Object.entries(buttons)) typed(id, HTMLButtonElement).disabled = !isEnabled;
}

/** @param {Record<string, unknown>} parts whether each shows, by its id */
function display(parts) {
  for (const [id, isShown] of Object.entries(parts)) byId(id).hidden = !isShown;
}

/**
 * @param {State} state
 * @param {GameTree} tree
 */
export function showPanel(state, tree) {
  const { cursor, task, offer, claim, opponent, file, collection } = state;
  const { depth, comment } = tree.steps[cursor];
  const declared = state.moves.find((move) => move.uci === claim?.declare);
  const isOpen = !state.over && state.moves.length > 0 && state.game.result === "*";
  // A draw is offered after one's own move, or to the computer at any time.
  const offerer = opponent ? opposite(opponent) : opposite(state.turn);

  document.title = `${state.unsaved ? "• " : ""}${state.game.title} – plycheck`;
  fill(byId("status"), task?.heading ?? state.status.replace(/1-0|0-1|1\/2-1\/2/, resultText));
  fill(byId("task"), task && element("p", "", task.text));
  fill(byId("opening"), !task && tree.opening(cursor));
  fill(byId("draw"), `${capitalized(offerer)} offers a draw`);
  fill(byId("claim"), declared ? `Claim with ${declared.san}` : "Claim draw");
  byId("claim").classList.toggle("primary", Boolean(claim));
  byId("save").title = `Save to ${file}`;
  document.body.classList.toggle("training", Boolean(task));
  if (task && comment === task.text) fill(byId("caption"));
  display({
    offer,
    save: file,
    games: collection || state.database,
    "own-file": collection,
    here: collection,
    "here-in-database": state.database,
    coaching: task || (opponent && isOpen),
    skip: task,
    endings: !task && (isOpen || claim),
    tools: !task,
  });
  enable({
    back: cursor > 0,
    forward: tree.steps[tree.children[cursor][0]]?.fen,
    draw: isOpen && !offer,
    resign: isOpen,
    promote: depth,
    delete: cursor > 0,
    save: state.unsaved,
  });
}
