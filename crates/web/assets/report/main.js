// The exported page: picks a game and steps through it.

/** @import { Place, Report } from "./types.js" */
import { Board, opposite } from "../common/board.js";
import { byId, element, fill, onClicks, onKeys } from "../common/dom.js";
import { MoveList } from "../common/moves.js";
import { GameTree } from "../common/game-tree.js";
import { showStep } from "../common/board-area.js";
import { counted } from "../common/words.js";
import { addressedPlace, addressedPlayer, remember } from "./address.js";
import { cardsOf, nextFinding, openingStep } from "./findings.js";
import { GameList, badges } from "./games.js";
import { Graph } from "./graph.js";
import { printGames } from "./print.js";
import { Tables } from "./tables.js";

/** @type {Report} */
const { title, side, games, players, tables, faults } = JSON.parse(byId("data").textContent ?? "");
const board = new Board(byId("board"));
const moveList = new MoveList(byId("moves"), goTo);
const gameList = new GameList(games, (game) => visit({ game }));
const tableList = new Tables(tables, players);
const here = { game: -1, step: 0 };
/** @type {GameTree} */
let tree;
/** @type {Graph} */
let graph;

/** @param {number} index */
function openGame(index) {
  const game = games[index];
  tree = new GameTree(game);
  graph = new Graph(byId("graph"), tree, goTo);
  moveList.write(game, cardsOf(game));
  gameList.choose(index);
  fill(byId("title"), game.title);
  fill(byId("occasion"), game.occasion);
  fill(byId("tags"), game.tags.map(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
}

/** @param {Place} place */
function show({ game, step }) {
  if (game !== here.game) openGame(game);
  here.game = game;
  here.step = step !== undefined && step in tree.steps ? step : openingStep(games[game]);
  showStep(board, tree, here.step);
  moveList.highlight(here.step);
  graph.highlight(here.step);
  const { evaluation } = tree.steps[here.step];
  // Before a name has been earned, the game's own opening stands in.
  fill(byId("opening"), tree.opening(here.step) ?? tree.opening(tree.mainLine.at(-1) ?? 0));
  fill(byId("place"), tree.label(here.step), evaluation && element("span", "quiet", ` ${evaluation[0]}`));
  fill(byId("fen"), tree.frame(here.step).fen);
}

/** @param {Partial<Place> | undefined} place */
function visit(place) {
  if (place?.game === undefined) return;
  show({ game: place.game, step: place.step });
  remember(here);
}

/** @param {number | undefined} step */
function goTo(step) {
  if (step !== undefined) visit({ game: here.game, step });
}

function followAddress() {
  const place = addressedPlace();
  const player = players.at(addressedPlayer() ?? players.length);
  const game = player ? player.games[0] : place?.game;
  const isKnown = game !== undefined && game in games;
  if (isKnown) show({ game, step: place?.step });
  else if (games.length && (here.game < 0 || !tables.length)) show({ game: 0 });
  if (player) gameList.listPlayer(player);
  else if (gameList.player && !(isKnown && gameList.listed.includes(game))) gameList.listPlayer(undefined);
  if (!player && games.length) gameList.unfold(false);
  if (isKnown && tables.length) byId("viewer").scrollIntoView();
  else tableList.followAddress();
}

const commands = {
  first: () => goTo(0),
  back: () => goTo(tree.steps[here.step].parent),
  forward: () => goTo(tree.children[here.step][0]),
  last: () => goTo(tree.continuation(here.step).at(-1)),
  flip() {
    board.turn(opposite(board.side));
    show(here);
  },
  "next-finding": () => visit(nextFinding(games, gameList.listed, here)),
  print: () => printGames(gameList.listed.map((index) => games[index])),
};

const allFindings = games.flatMap((game) => game.findings);
fill(byId("heading"), title);
fill(byId("summary"), games.length > 0 && element("span", "quiet", counted(games.length, "game")), badges(allFindings));
fill(byId("faults"), faults.map(({ file, line, message }) => element("p", "", element("b", "", `${file}, line ${line}: `), message)));
byId("next-finding").hidden = !allFindings.length;
byId("viewer").hidden = !games.length;
document.body.classList.toggle("many", games.length > 1);

if (games.length) {
  onClicks(commands);
  onKeys({
    ArrowLeft: commands.back,
    ArrowRight: commands.forward,
    ArrowUp: () => goTo(tree.alternative(here.step, -1)),
    ArrowDown: () => goTo(tree.alternative(here.step, 1)),
    Home: commands.first,
    End: commands.last,
    f: commands.flip,
    n: commands["next-finding"],
    "[": () => visit({ game: gameList.neighbour(here.game, -1) }),
    "]": () => visit({ game: gameList.neighbour(here.game, 1) }),
  });
  board.turn(side);
}
addEventListener("hashchange", followAddress);
followAddress();
