// The live page: shows the session's state and sends it actions.

/** @import { Finding } from "../common/types.js" */
/** @import { Action, LegalMove, State } from "./types.js" */
import { Board } from "../common/board.js";
import { button, byId, onClicks, onKeys, typed } from "../common/dom.js";
import { MoveList, findingCard } from "../common/moves.js";
import { GameTree } from "../common/game-tree.js";
import { showStep } from "../common/board-area.js";
import { capitalized } from "../common/words.js";
import { ask, dialog, pickPromotion, prepareDialogs, say } from "./dialogs.js";
import { annotate, editTags, paste } from "./editing.js";
import { EnginePanel } from "./engine.js";
import { showExplorer } from "./explorer.js";
import { MoveInput } from "./move-input.js";
import { GameList } from "./game-list.js";
import { Connection, address } from "./connection.js";
import { perform } from "./actions.js";
import { showPanel } from "./panel.js";

const connection = new Connection(show);
const board = new Board(byId("board"));
const moveInput = new MoveInput(board, attempt);
const moveList = new MoveList(byId("moves"), (step) => act({ go: knownStep(step) }));
const enginePanel = new EnginePanel(connection, board);
/** @type {State} */
let state;
/** @type {GameTree} */
let tree;

/** @param {Action | (() => Action | undefined)} action */
async function act(action) {
  board.mark("hinted", []);
  const result = await perform(connection, action);
  board.mark("hinted", result?.marked ?? []);
}

/**
 * @param {State} next
 * @param {boolean} isFromElsewhere
 */
function show(next, isFromElsewhere) {
  if (isFromElsewhere) {
    // An open question was about the position that has just gone.
    for (const id of ["confirmation", "promotion"]) dialog(id).close();
    board.mark("hinted", []);
    say([]);
  }
  state = next;
  tree = new GameTree(state.game);
  board.turn(state.side);
  showStep(board, tree, state.cursor);
  moveInput.allow(state.moves, state.turn);
  showPanel(state, tree);
  showExplorer(state, play);
  enginePanel.show();
  moveList.write(state.game, repairCard);
  moveList.highlight(state.cursor);
}

/**
 * `step`, or the last one before it whose position is known.
 * @param {number} step
 */
function knownStep(step) {
  return Math.max(0, tree.steps.findIndex((other) => other === tree.frame(step)));
}

/**
 * @param {Finding} finding
 * @param {number} index
 */
function repairCard(finding, index) {
  const repairs = finding.suggestions.map((suggestion, choice) => {
    const repair = (/** @type {MouseEvent} */ event) => {
      event.stopPropagation();
      if (event.detail < 2) act({ fix: { finding: index, choice: choice + 1 } });
    };
    return button("plain repair", repair, suggestion);
  });
  return findingCard(finding, "", repairs);
}

/**
 * @param {string} from
 * @param {string} to
 * @param {boolean} dragged
 */
async function attempt(from, to, dragged) {
  const fitting = state.moves.filter((move) => move.from === from && move.targets.includes(to));
  if (fitting.length === 0) return act({ move: from + to });
  if (!fitting[0].promotion) return play(fitting[0], !dragged);
  const role = await pickPromotion(state.turn);
  const chosen = fitting.find((move) => move.promotion === role);
  if (chosen) play(chosen, false);
}

/** @param {LegalMove} move */
function play({ uci, fen, from, targets }, slide = true) {
  board.show({ fen, last: [from, targets[0]] }, { slide });
  moveInput.allow([]);
  act({ move: uci });
}

/** @param {() => number | undefined} find is called when the actions before it are done */
const stepTo = (find) => () =>
  act(() => {
    const step = find();
    return step !== undefined && tree.steps[step].fen ? { go: step } : undefined;
  });

/** @param {string} id */
const chosenIn = (id) => typed(id, HTMLSelectElement).value;

const PLAIN_ACTIONS = ["undo", "redo", "flip", "draw", "accept", "decline", "hint", "skip", "stop", "promote", "delete", "save", "learn", "puzzles", "own-puzzles"];

const commands = {
  ...Object.fromEntries(PLAIN_ACTIONS.map((action) => [action, () => act(action)])),
  back: stepTo(() => tree.steps[state.cursor].parent),
  forward: stepTo(() => tree.children[state.cursor][0]),
  claim: () => act({ claim: state.claim?.declare ?? null }),
  async resign() {
    if (await ask(`Does ${capitalized(state.turn)} resign?`, "Resign")) act("resign");
  },
  new: () => dialog("setup").showModal(),
  begin() {
    const [level, side, start] = ["level", "side", "start"].map(chosenIn);
    act({ new: { chess960: start === "chess960", bot: level ? { level, side } : null } });
  },
  train: () => dialog("training").showModal(),
  "drill-white": () => act({ drill: "white" }),
  "drill-black": () => act({ drill: "black" }),
  annotate: () => annotate(connection, state, tree.label(state.cursor)),
  "edit-tags": () => editTags(connection, state),
  paste: () => paste(connection),
};

prepareDialogs();
new GameList(connection);
onClicks(commands);
onKeys({
  ArrowLeft: commands.back,
  ArrowRight: commands.forward,
  ArrowUp: stepTo(() => tree.alternative(state.cursor, -1)),
  ArrowDown: stepTo(() => tree.alternative(state.cursor, 1)),
  Home: stepTo(() => 0),
  End: stepTo(() => tree.continuation(state.cursor).findLast((step) => tree.steps[step].fen)),
  c: commands.annotate,
  e: () => enginePanel.turn(!enginePanel.isOn),
  f: () => act("flip"),
  r: () => act("redo"),
  u: () => act("undo"),
});
byId("level").addEventListener("change", () => (typed("side", HTMLSelectElement).disabled = !chosenIn("level")));
typed("download", HTMLAnchorElement).href = address("game.pgn");
connection.poll();
