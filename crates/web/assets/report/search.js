// Says whether a game fits what was typed: words in any order, without regard to case and accents.

/** @import { ReportGame } from "./types.js" */

/** @param {string} text */
const fold = (text) => text.normalize("NFD").replace(/\p{Mark}/gu, "").toLowerCase();

/** @type {(text: string) => string[]} */
export const wordsOf = (text) => fold(text).match(/[\p{Letter}\p{Number}]+/gu) ?? [];

/**
 * Whether the words give the family name, and otherwise given names that `name` has as initials.
 * @param {string[]} words
 * @param {string} name
 */
function spellOut(words, name) {
  const [family, given = []] = name.split(",").map(wordsOf);
  const initials = [...family, ...given].filter((word) => word.length === 1);
  const fits = (/** @type {string} */ word) =>
    family.includes(word) || given.includes(word) || initials.includes(word[0]);
  return words.some((word) => word.length > 1 && family.includes(word)) && words.every(fits);
}

/**
 * @param {ReportGame} game
 * @returns {(words: string[]) => boolean}
 */
export function matcher({ white, black, plain = [], title, occasion, file = "", findings }) {
  const names = [white.name, black.name, ...plain];
  const text = fold([...names, title, occasion, file, ...findings.map(({ code }) => code)].join(" "));
  return (words) => words.every((word) => text.includes(word)) || names.some((name) => spellOut(words, name));
}
