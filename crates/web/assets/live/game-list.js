// The list of the open file's or the database's games: by words, by a query, or by the position.

/** @import { Connection } from "./connection.js" */
/** @import { Action, Listing } from "./types.js" */
import { button, byId, element, fill, onClicks, typed } from "../common/dom.js";
import { counted, resultText } from "../common/words.js";
import { dialog } from "./dialogs.js";
import { perform } from "./actions.js";

export class GameList {
  words = typed("words", HTMLInputElement);
  query = typed("query", HTMLInputElement);
  /** @type {Action} What was last asked for. */
  search = { list: "" };

  /** @param {Connection} connection */
  constructor(connection) {
    this.connection = connection;
    onClicks({
      games: () => this.open(),
      here: () => this.list("here"),
      "here-in-database": () => this.list("here-in-database"),
      more: () => this.fetch("more"),
    });
    for (const [id, name, field] of /** @type {const} */ ([["by-words", "list", this.words], ["by-query", "find", this.query]])) {
      byId(id).addEventListener("submit", (event) => {
        event.preventDefault();
        this.list(field.value.trim() ? { [name]: field.value } : { list: "" });
      });
    }
  }

  /** Asks again, since the file, the position or the terminal's own list may have changed. */
  open() {
    fill(byId("game-list-name"), this.connection.state?.collection ?? "The database");
    dialog("game-list").showModal();
    this.list(this.search);
  }

  /** @param {Action} search */
  list(search) {
    this.search = search;
    fill(byId("listed"));
    fill(byId("total"), "Searching…");
    byId("more").hidden = true;
    return this.fetch(search);
  }

  /** @param {Action} action */
  async fetch(action) {
    const listing = (await perform(this.connection, action, byId("game-list-message")))?.listing;
    fill(byId("total"), listing && counted(listing.total, "game"));
    byId("more").hidden = !listing || listing.skipped + listing.rows.length >= listing.total;
    if (listing?.skipped === 0) fill(byId("listed"));
    if (listing) byId("listed").append(...listing.rows.map((row) => this.entry(row, listing.opens)));
  }

  /**
   * @param {Listing["rows"][number]} row
   * @param {Listing["opens"]} opens
   */
  entry({ number, title, result, details }, opens) {
    const pick = async () => {
      const response = await perform(this.connection, { [opens]: number }, byId("game-list-message"));
      if (response && !response.refusal) dialog("game-list").close();
    };
    return button(
      "entry",
      pick,
      element("span", "quiet number", String(number)),
      element("span", "name", title),
      element("span", "quiet", resultText(result)),
      details && element("span", "badges quiet", details),
    );
  }
}
