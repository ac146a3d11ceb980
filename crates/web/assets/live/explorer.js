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
 * @param {State} state
 * @param {(move: LegalMove) => void} onPlay
 */
export function showExplorer({ explorer, moves, task, game, cursor }, onPlay) {
  const hasGames = explorer.some((row) => row.games);
  const headings = hasGames ? ["Move", "Games", "White, draw, Black", "Elo"] : ["Move", "Opening"];
  const cells = (/** @type {ExplorerRow} */ row) => {
    const legal = moves.find((move) => move.san === row.san);
    const pick = button("move", () => legal && onPlay(legal), row.san);
    pick.disabled = !legal;
    pick.title = row.opening ?? "";
    return hasGames ? [pick, row.games.toLocaleString("en"), shares(row), String(row.rating ?? "")] : [pick, row.opening];
  };
  /** @type {(kind: "th" | "td", contents: Child[]) => HTMLElement} */
  const line = (kind, contents) => element("tr", "", contents.map((cell) => element(kind, "", cell)));
  fill(byId("explored"), line("th", headings), explorer.map((row) => line("td", cells(row))));
  byId("explored").className = hasGames ? "counted" : "named";
  // In an exercise it would give the answer away.
  byId("explorer").hidden = explorer.length === 0 || task !== null || !game.steps[cursor].fen;
}
