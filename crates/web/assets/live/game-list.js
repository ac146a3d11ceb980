// The list of the open file's or the database's games: by words, by a query, or by the position.

/** @import { Connection } from "./connection.js" */
/** @import { Action, Listing } from "./types.js" */
import { button, byId, element, fill, onClicks, reveal, typed } from "../common/dom.js";
import { counted, resultText } from "../common/words.js";
import { dialog } from "./dialogs.js";
import { keepDraft, restoreDraft } from "./drafts.js";
import { perform } from "./actions.js";

export class GameList {
  words = typed("words", HTMLInputElement);
  query = typed("query", HTMLInputElement);
  /** @type {Listing["opens"] | undefined} How the rows that were last shown are opened. */
  opens;

  /** @param {Connection} connection */
  constructor(connection) {
    this.connection = connection;
    restoreDraft("search", dialog("game-list"));
    onClicks({
      games: () => this.open(),
      here: () => this.search("here"),
      "here-in-database": () => this.search("here-in-database"),
      more: () => this.fetch("more"),
    });
    for (const [id, name, field] of /** @type {const} */ ([["by-words", "list", this.words], ["by-query", "find", this.query]])) {
      byId(id).addEventListener("submit", (event) => {
        event.preventDefault();
        this.search(field.value.trim() ? { [name]: field.value } : { list: "" }, field);
      });
    }
  }

  /** The session keeps a file's list. The database's is that of the position, so it is made afresh. */
  async open() {
    const { collection, place } = this.connection.state ?? {};
    fill(byId("game-list-name"), collection ?? "The database");
    dialog("game-list").showModal();
    if (!collection || this.opens === "top") return this.list("here-in-database");
    await this.list("list-again");
    const current = byId("listed").querySelector(`[data-number="${place?.number}"]`);
    if (!(current instanceof HTMLElement)) return;
    current.ariaCurrent = "true";
    // In the search field, the focus would cover the list with a phone's keyboard.
    if (matchMedia("(pointer: coarse)").matches) current.focus({ preventScroll: true });
    reveal(byId("listed-pane"), current);
  }

  /**
   * Makes a new list, and leaves text only in the field that it answers.
   * @param {Action} action
   * @param {HTMLInputElement} [field]
   */
  search(action, field) {
    this.clearFields(field);
    return this.list(action);
  }

  /** @param {HTMLInputElement} [kept] */
  clearFields(kept) {
    for (const field of [this.words, this.query]) if (field !== kept) field.value = "";
    keepDraft("search", dialog("game-list"));
  }

  /** @param {Action} search */
  list(search) {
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
    this.opens = listing?.opens;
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
    const made = button(
      "entry",
      pick,
      element("span", "quiet number", String(number)),
      element("span", "name", title),
      element("span", "quiet", resultText(result)),
      details && element("span", "badges quiet", details),
    );
    made.dataset.number = String(number);
    return made;
  }
}
