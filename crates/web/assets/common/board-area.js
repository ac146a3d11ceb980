// The board with what stands round it: the players, their clocks and pockets, and what is said of the move.

/** @import { Board } from "./board.js" */
/** @import { GameTree } from "./game-tree.js" */
/** @import { Frame, Holdings, Side } from "./types.js" */
import { opposite, pieceDrawing } from "./board.js";
import { byId, element, fill } from "./dom.js";
import { clockText } from "./words.js";

/** @type {(frame: Frame) => Side} */
const toMove = ({ fen }) => (fen?.split(" ")[1] === "b" ? "black" : "white");

/**
 * @param {Side} side
 * @param {Holdings} holdings
 */
function holdingsOf(side, { pocket, checks }) {
  const pieces = pocket?.map(({ role, drop, count }) => {
    const piece = element("span", "pocketed", pieceDrawing(`${side}-${role}`), count > 1 && element("b", "", `${count}`));
    Object.assign(piece.dataset, { drop, side });
    return Object.assign(piece, { role: "img", ariaLabel: `${side} ${role} in the pocket: ${count}` });
  });
  return [
    pieces && element("span", "pocket", pieces),
    checks && element("span", "checks", `Checks ${checks.given}/${checks.needed}`),
  ];
}

/**
 * @param {HTMLElement} plate
 * @param {Side} side
 * @param {GameTree} tree
 * @param {number} index
 */
function showPlayer(plate, side, tree, index) {
  const { name, rating } = tree.game[side];
  const clock = tree.latest(index, (step) => step.fen && toMove(step) !== side)?.clock;
  const holdings = tree.frame(index).holdings?.[side === "white" ? 0 : 1];
  fill(
    plate,
    element("span", `swatch ${side}`),
    element("span", "name", name),
    rating && element("span", "quiet", rating),
    holdings && holdingsOf(side, holdings),
    clock !== undefined && element("span", "clock", clockText(clock)),
  );
  plate.classList.toggle("to-move", toMove(tree.frame(index)) === side);
}

/**
 * @param {Board} board
 * @param {GameTree} tree
 * @param {number} index
 */
export function showStep(board, tree, index) {
  const { preface, comment } = tree.steps[index];
  const findings = tree.findingsAt(index);
  board.show(tree.frame(index));
  board.mark("noted", findings.flatMap((finding) => finding.squares));
  showPlayer(byId("near"), board.side, tree, index);
  showPlayer(byId("far"), opposite(board.side), tree, index);
  // A small screen has no room for the moves beside the board, so this repeats a part of them.
  fill(
    byId("caption"),
    findings.map(({ severity, message, notable }) => notable && element("p", severity, message)),
    [preface, comment].map((text) => text && element("p", "comment", text)),
  ).scrollTop = 0;
}
