// The findings of a page: their cards, where a game opens, and the tour through them all.

/** @import { Finding } from "../common/types.js" */
/** @import { ReportGame, Place } from "./types.js" */
import { element } from "../common/dom.js";
import { findingCard } from "../common/moves.js";

/** @param {ReportGame} game */
export const cardsOf = ({ file }) => (/** @type {Finding} */ finding) => {
  const place = [file, finding.line > 0 && `line ${finding.line}`].filter(Boolean).join(", ");
  const repairs = finding.suggestions.slice(0, 3).map((suggestion) => element("span", "quiet", suggestion));
  return findingCard(finding, place, repairs);
};

/**
 * A report opens on what is most wrong.
 * @param {ReportGame} game
 */
export function openingStep({ findings }) {
  const first = (/** @type {string} */ severity) => findings.find((finding) => finding.notable && finding.severity === severity);
  return (first("error") ?? first("warning") ?? first("note"))?.step ?? 0;
}

/**
 * The next finding after `from` in the listed games, going round at the end. Notes on mere form are
 * passed over, unless there is nothing else.
 * @param {ReportGame[]} games
 * @param {number[]} listed
 * @param {Required<Place>} from
 * @returns {Place | undefined}
 */
export function nextFinding(games, listed, from) {
  const all = listed.flatMap((game) => games[game].findings.map(({ step, notable }) => ({ game, step, notable })));
  const stops = all.some(({ notable }) => notable) ? all.filter(({ notable }) => notable) : all;
  /** @type {(one: Required<Place>, other: Required<Place>) => number} */
  const order = (one, other) => one.game - other.game || one.step - other.step;
  stops.sort(order);
  return stops.find((stop) => order(stop, from) > 0) ?? stops[0];
}
