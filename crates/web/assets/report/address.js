// Keeps the game and the move, a player or a table in the page's address, so that they can be linked and outlast a reload.

/** @import { Place } from "./types.js" */

/** @param {Place} place */
export const linkTo = ({ game, step }) => `#game=${game + 1}${step === undefined ? "" : `&step=${step}`}`;

/** @param {number} player */
export const playerLink = (player) => `#player=${player + 1}`;

/** @param {string} caption */
export const tableLink = (caption) => `#${encodeURIComponent(caption.toLowerCase().replace(/[^\p{Letter}\p{Number}]+/gu, "-"))}`;

export function addressedPlayer() {
  const found = /^#player=(\d+)$/.exec(location.hash);
  return found ? Number(found[1]) - 1 : undefined;
}

/** @returns {Place | undefined} */
export function addressedPlace() {
  const found = /^#game=(\d+)(?:&step=(\d+))?$/.exec(location.hash);
  return found ? { game: Number(found[1]) - 1, step: found[2] ? Number(found[2]) : undefined } : undefined;
}

/**
 * @param {string} link
 * @param {boolean} isNew Whether the Back button returns to the address before it.
 */
export function setAddress(link, isNew) {
  try {
    history[isNew && link !== location.hash ? "pushState" : "replaceState"](null, "", link);
  } catch {
    // Browsers refuse a flood of changes, as from a key held down. The next step catches up.
  }
}

/**
 * Another game is a new entry in the browser's history; another move of the same game is not.
 * @param {Place} place
 */
export function remember(place) {
  setAddress(linkTo(place), location.hash !== "" && addressedPlace()?.game !== place.game);
}
