// Says which games or players fit what was typed: words in any order, without regard to case and accents.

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
 * How well some words fit: 3 if they are all in one name, 2 if they are whole words of the names or of
 * `other`, 1 if they begin words there, and else 0.
 * @param {string[]} names
 * @param {string} other
 * @returns {(words: string[]) => number}
 */
export function matcher(names, other = "") {
  const each = names.map(wordsOf);
  const all = [...each.flat(), ...wordsOf(other)];
  // Chinese and Japanese put no blanks between words.
  const begins = (/** @type {string} */ word) => all.some((own) => (word >= "\u2e80" ? own.includes(word) : own.startsWith(word)));
  return (words) => {
    if (each.some((name) => words.every((word) => name.includes(word))) || names.some((name) => spellOut(words, name))) return 3;
    return words.every((word) => all.includes(word)) ? 2 : Number(words.every(begins));
  };
}

/** @param {ReportGame} game */
export function gameMatcher({ white, black, plain = [], title, occasion, file = "", findings }) {
  return matcher([white.name, black.name, ...plain], [title, occasion, file, ...findings.map(({ code }) => code)].join(" "));
}

/**
 * Which fit best, so that Pap does not find Papadopoulos as long as someone is called Pap.
 * @param {((words: string[]) => number)[]} matchers
 * @param {string} text
 */
export function bestFits(matchers, text) {
  const words = wordsOf(text);
  const fits = matchers.map((fit) => fit(words));
  const best = fits.reduce((most, fit) => Math.max(most, fit), 1);
  return fits.map((fit) => fit === best);
}
