// The game's file: opening another, going through its games, what others have done to it, and
// the games that a crash left unsaved.

/** @import { Connection } from "./connection.js" */
/** @import { Panel } from "./types.js" */
import { button, byId, element, fill, onClicks } from "../common/dom.js";
import { counted } from "../common/words.js";
import { address } from "./connection.js";
import { display, enable } from "./controls.js";
import { dialog, say } from "./dialogs.js";
import { perform } from "./actions.js";

/**
 * @param {Connection} connection
 * @param {() => void} onOpened
 */
async function chooseFile(connection, onOpened) {
  const errorBox = byId("opening-file-message");
  /** @param {string} name */
  const open = async (name) => {
    const result = await perform(connection, { "open-file": name }, errorBox);
    if (!result || result.refusal) return;
    dialog("opening-file").close();
    onOpened();
  };
  /** @type {string[] | undefined} */
  const names = await connection.inTurn(async () => (await fetch(address("files"))).json());
  if (!names) return;
  fill(byId("file-names"), names.map((name) => button("plain name", () => open(name), name)));
  say(names.length ? [] : ["The folder has no PGN file. Put one there, or paste a game."], "note", errorBox);
  dialog("game-list").close();
  dialog("opening-file").showModal();
}

/**
 * @param {Connection} connection
 * @param {() => void} onOpened hears that another file is open
 * @returns {Panel}
 */
export function filePanel(connection, onOpened) {
  const choose = () => chooseFile(connection, onOpened);
  onClicks({ files: choose, "other-file": choose });
  /** @type {(game: string, index: number) => HTMLElement} */
  const offer = (game, index) =>
    element(
      "div",
      "banner",
      element("p", "", `An unsaved game was left behind: ${game}.`),
      button("plain restore", () => perform(connection, { recover: index }), "Restore"),
      button("plain discard", () => perform(connection, { "discard-recoverable": index }), "Delete"),
    );
  return ({ place, collection, task, file, unsaved, file_change: change, recoverable }) => {
    const total = place?.total ?? 0;
    fill(byId("game-place"), place?.number ? `Game ${place.number} of ${total.toLocaleString("en")}` : counted(total, "game"), ` in ${collection}`);
    fill(byId("file-news"), change?.text);
    // Only the newest, so that the board stays in sight; the next follows when it is settled.
    fill(byId("recoverable"), recoverable.slice(0, 1).map(offer));
    byId("save").title = file ? `Save to ${file} (S)` : "Save to a new file (S)";
    display({ browsing: !task && (place?.previous || place?.next), "file-change": change, reload: change?.reloadable });
    enable({ "previous-game": place?.previous, "next-game": place?.next, save: !task && (unsaved || change?.conflict) });
  };
}
