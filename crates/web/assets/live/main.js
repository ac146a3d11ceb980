// The live page: shows the session's state and sends it actions.

/** @import { Finding } from "../common/types.js" */
/** @import { Action, LegalMove, Panel, State } from "./types.js" */
import { Board } from "../common/board.js";
import { button, byId, onClicks, onKeys, typed } from "../common/dom.js";
import { MoveList, findingCard } from "../common/moves.js";
import { GameTree } from "../common/game-tree.js";
import { showStep } from "../common/board-area.js";
import { capitalized } from "../common/words.js";
import { ask, dialog, pickPromotion, prepareDialogs, say } from "./dialogs.js";
import { annotate, editTags, paste, transcribe, unfinishedForm } from "./editing.js";
import { EnginePanel } from "./engine.js";
import { showExplorer } from "./explorer.js";
import { lookupPanel } from "./lookup.js";
import { MoveInput } from "./move-input.js";
import { connectPockets } from "./pocket-input.js";
import { GameList } from "./game-list.js";
import { Connection, address } from "./connection.js";
import { oneAtATime, perform } from "./actions.js";
import { showExercise } from "./exercise.js";
import { filePanel } from "./files.js";
import { dropSecondClicks } from "./second-click.js";
import { chosenBot, chosenStart, offerOpponents } from "./new-game.js";
import { setupPanel } from "./setup.js";
import { sheetPanel } from "./sheet.js";
import { showPanel } from "./panel.js";

const connection = new Connection(show);
const board = new Board(byId("board"));
const moveInput = new MoveInput(board, attempt);
const moveList = new MoveList(byId("moves"), (step) => act({ go: step }));
const enginePanel = new EnginePanel(connection, board);
/** @type {State} */
let state;
/** @type {GameTree} */
let tree;

const gameList = new GameList(connection);

/** @type {Panel[]} Each is drawn from every state, in this order. */
const panels = [
  () => showPanel(state, tree),
  showExercise,
  sheetPanel(act),
  filePanel(connection, () => gameList.clearFields()),
  () => showExplorer(state, play),
  lookupPanel(play),
  () => enginePanel.show(),
  setupPanel(connection, chosenBot),
];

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
  const isFirst = !state;
  state = next;
  tree = new GameTree(state.game);
  board.turn(state.side);
  showStep(board, tree, state.cursor);
  moveInput.allow(state.moves, state.turn);
  for (const panel of panels) panel(state);
  moveList.write(state.game, repairCard);
  moveList.highlight(state.cursor);
  if (isFirst) forms[unfinishedForm(state) ?? ""]?.();
}

/**
 * @param {Finding} finding
 * @param {number} index
 */
function repairCard(finding, index) {
  const repairs = finding.suggestions.map((suggestion, choice) => {
    const repair = (/** @type {MouseEvent} */ event) => {
      event.stopPropagation();
      act({ fix: { finding: index, choice: choice + 1 } });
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
  const role = await pickPromotion(state.turn, fitting.flatMap((move) => move.promotion ?? []));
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
    return step === undefined ? undefined : { go: step };
  });

/** Actions that have a button of their own name. Those of the first kind may be pressed again at once. */
const REPEATING_ACTIONS = ["undo", "redo", "flip", "hint", "previous-game", "next-game", "next-doubt"];
const SINGLE_ACTIONS = [
  ...["draw", "accept", "decline", "promote", "delete", "save", "reload", "own-game", "add-game", "close-sheet"],
  ...["daily", "learn", "resume-lesson", "puzzles", "own-puzzles", "skip", "next-exercise", "stop"],
];

/** @type {Record<string, () => void>} By the id of each one's dialog. */
const forms = {
  annotation: () => annotate(connection, state, tree.label(state.cursor)),
  tagging: () => editTags(connection, state),
  pasting: () => paste(connection, state),
  transcribing: () => transcribe(connection, state),
};

/**
 * A key that stands for a button, and so does nothing while that is hidden or disabled.
 * @param {string} id
 */
const keyFor = (id) => () => byId(id).offsetParent && byId(id).click();

const commands = {
  ...Object.fromEntries(REPEATING_ACTIONS.map((action) => [action, () => act(action)])),
  ...Object.fromEntries(SINGLE_ACTIONS.map((action) => [action, oneAtATime(() => act(action))])),
  back: stepTo(() => tree.steps[state.cursor].parent),
  forward: stepTo(() => tree.children[state.cursor][0]),
  claim: () => act({ claim: state.claim?.declare ?? null }),
  async resign() {
    if (await ask(`Does ${capitalized(state.resigner)} resign?`, "Resign")) act("resign");
  },
  new: () => dialog("setup").showModal(),
  begin() {
    const start = chosenStart();
    if (start) act(start);
  },
  train() {
    typed("pupil", HTMLInputElement).value = state.pupil ?? "";
    dialog("training").showModal();
  },
  "drill-white": () => act({ drill: "white" }),
  "drill-black": () => act({ drill: "black" }),
  annotate: forms.annotation,
  "edit-tags": forms.tagging,
  paste: forms.pasting,
  transcribe: forms.transcribing,
  "sheet-save": oneAtATime(() => act("save")),
};

connectPockets([byId("near"), byId("far")], moveInput);
dropSecondClicks();
prepareDialogs();
onClicks(commands);
onKeys({
  ArrowLeft: commands.back,
  ArrowRight: commands.forward,
  ArrowUp: stepTo(() => tree.alternative(state.cursor, -1)),
  ArrowDown: stepTo(() => tree.alternative(state.cursor, 1)),
  Home: stepTo(() => 0),
  End: stepTo(() => tree.continuation(state.cursor).at(-1)),
  "[": keyFor("previous-game"),
  "]": keyFor("next-game"),
  c: keyFor("annotate"),
  d: keyFor("next-doubt"),
  e: keyFor("analyse"),
  f: () => act("flip"),
  n: keyFor("next-exercise"),
  r: keyFor("redo"),
  s: keyFor("save"),
  t: keyFor("transcribe"),
  u: keyFor("undo"),
});
for (const id of ["level", "start"]) byId(id).addEventListener("change", offerOpponents);
byId("pupil").addEventListener("change", () => act({ pupil: typed("pupil", HTMLInputElement).value }));
typed("download", HTMLAnchorElement).href = address("game.pgn");
connection.poll();
