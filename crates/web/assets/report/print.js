// Prints many games at once, as text.

/** @import { ReportGame } from "./types.js" */
import { byId, element, fill } from "../common/dom.js";
import { MoveList } from "../common/moves.js";
import { cardsOf } from "./findings.js";

/** @param {ReportGame} game */
function printedGame(game) {
  const moves = new MoveList(element("div", "moves"), () => {});
  moves.write(game, cardsOf(game));
  const heading = element("h2", "", `${game.number}. ${game.title}`);
  return element("article", "", heading, element("p", "quiet", game.occasion), moves.pane);
}

/** @param {ReportGame[]} games */
export function printGames(games) {
  fill(byId("printout"), games.map(printedGame));
  addEventListener("afterprint", () => fill(byId("printout")), { once: true });
  print();
}
