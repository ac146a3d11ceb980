// The opening explorer: statistics where there is a database, and otherwise the names of the known lines.

/** @import { Child } from "../common/types.js" */
/** @import { ExplorerRow, LegalMove, State } from "./types.js" */
import { button, byId, element, fill } from "../common/dom.js";
import { capitalized } from "../common/words.js";

/** @param {ExplorerRow} row */
function shares({ white, draws, black }) {
  const parts = Object.entries({ white, draws, black }).map(([result, games]) => {
    const percent = Math.round((100 * games) / (white + draws + black));
    const part = element("span", result, percent >= 20 && `${percent}%`);
    part.style.flexGrow = String(games);
    part.title = `${capitalized(result)}: ${games}`;
    return part;
  });
  return element("div", "shares", parts);
}

/**
 * Fills a table whose rows each start with a move, which a click plays.
 * @param {string} id
 * @param {string[]} headings
 * @param {{ san: string, title?: string | null, cells: Child[] }[]} rows
 * @param {LegalMove[]} moves
 * @param {(move: LegalMove) => void} onPlay
 */
export function fillMoveTable(id, headings, rows, moves, onPlay) {
  /** @type {(kind: "th" | "td", contents: Child[]) => HTMLElement} */
  const line = (kind, contents) => element("tr", "", contents.map((cell) => element(kind, "", cell)));
  const lines = rows.map(({ san, title, cells }) => {
    const legal = moves.find((move) => move.san === san);
    const pick = Object.assign(button("move", () => legal && onPlay(legal), san), { disabled: !legal, title: title ?? "" });
    return line("td", [pick, ...cells]);
  });
  fill(byId(id), line("th", ["Move", ...headings]), lines);
}

/**
 * @param {State} state
 * @param {(move: LegalMove) => void} onPlay
 */
export function showExplorer({ explorer, moves, task, game, cursor }, onPlay) {
  const hasGames = explorer.some((row) => row.games);
  const rows = explorer.map((row) => ({
    san: row.san,
    title: row.opening,
    cells: hasGames ? [row.games.toLocaleString("en"), shares(row), String(row.rating ?? "")] : [row.opening],
  }));
  fillMoveTable("explored", hasGames ? ["Games", "White, draw, Black", "Elo"] : ["Opening"], rows, moves, onPlay);
  byId("explored").className = hasGames ? "counted" : "named";
  // In an exercise it would give the answer away.
  byId("explorer").hidden = explorer.length === 0 || task !== null || !game.steps[cursor].fen;
}
