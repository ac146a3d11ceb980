// What has been chosen in the dialog for a new game.

/** @import { Action } from "./types.js" */
import { typed } from "../common/dom.js";

/** @param {string} id */
const chosenIn = (id) => typed(id, HTMLSelectElement).value;

const isVariantChosen = () => !["standard", "chess960", "here", "by-hand"].includes(chosenIn("start"));

/** The computer plays no variant, and a side is chosen only against it. */
export function offerOpponents() {
  const level = typed("level", HTMLSelectElement);
  level.disabled = isVariantChosen();
  if (level.disabled) level.value = "";
  typed("side", HTMLSelectElement).disabled = !level.value;
}

export function chosenBot() {
  return chosenIn("level") ? { level: chosenIn("level"), side: chosenIn("side") } : null;
}

/** @returns {Action | undefined} none, if two people go on with the game on the board */
export function chosenStart() {
  const [start, bot] = [chosenIn("start"), chosenBot()];
  if (start === "by-hand") return { setup: [] };
  if (start === "here") return bot ? { "play-on": bot } : undefined;
  return { new: { chess960: start === "chess960", variant: isVariantChosen() ? start : "standard", bot } };
}
