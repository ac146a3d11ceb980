// The tables above the games, such as an event's standings, and the search for a player in them.

/** @import { Cell, Player, Table } from "./types.js" */
import { byId, element, fill, typed } from "../common/dom.js";
import { counted } from "../common/words.js";
import { linkTo, playerLink, setAddress, tableLink } from "./address.js";
import { bestFits, matcher } from "./search.js";

const NUMBER = /^[-+−(]?[\d.,½%]*\)?$/;
/** So many letters fit across a sheet of paper. */
const PAPER_WIDTH = 112;
/** A longer name is wrapped. */
const WIDEST_PRINTED = 18;

/**
 * The columns of each part in which a table is printed. It stays in one piece if that costs only its
 * last minor columns.
 * @param {Table} table
 */
function printedParts({ headings, rows, minor, lead }) {
  const widths = headings.map((heading, column) => {
    const longest = rows.reduce((most, row) => Math.max(most, row[column].text.length), 0);
    return longest && Math.min(Math.max(longest, heading.length), column < lead ? WIDEST_PRINTED : Infinity) + 1.5;
  });
  const leading = [...headings.keys()].slice(0, lead);
  const parts = [[...leading]];
  for (let column = lead; column < headings.length; column++) {
    const last = parts[parts.length - 1];
    const isFull = [...last, column].reduce((sum, other) => sum + widths[other], 0) > PAPER_WIDTH;
    if (lead && isFull && last.length > lead) parts.push([...leading, column]);
    else last.push(column);
  }
  return parts.filter((part, nth) => nth === 0 || part.slice(lead).some((column) => !minor.includes(column)));
}

/**
 * @param {string} text
 * @param {string} address
 */
function anchor(text, address) {
  const link = element("a", "", text);
  link.href = address;
  return link;
}

export class Tables {
  /** @type {{ row: HTMLElement, players: number[] }[]} The rows that name players. */
  rows = [];

  /**
   * @param {Table[]} tables
   * @param {Player[]} players
   */
  constructor(tables, players) {
    this.players = players;
    this.matchers = players.map(({ name, plain }) => matcher([name, plain]));
    this.panes = new Map(tables.map((table) => [tableLink(table.caption), this.pane(table)]));
    fill(byId("tables"), [...this.panes.values()]);
    byId("finder").hidden = players.length <= 2;
    const search = typed("find", HTMLInputElement);
    search.addEventListener("input", () => this.narrow(search.value));
  }

  /** Unfolds the table that the address names, and brings it into view. */
  followAddress() {
    const pane = this.panes.get(location.hash);
    if (!pane) return;
    pane.open = true;
    pane.scrollIntoView();
  }

  /** @param {string} text */
  narrow(text) {
    const fits = bestFits(this.matchers, text);
    for (const { row, players } of this.rows) row.hidden = !players.some((player) => fits[player]);
    const found = fits.filter(Boolean).length;
    fill(byId("find-count"), found < fits.length && `${found} of ${counted(fits.length, "player")}`);
  }

  /** @param {Table} table */
  pane(table) {
    const { caption, note, headings, rows, folded } = table;
    const columns = [...headings.keys()];
    const parts = printedParts(table);
    const isSplit = parts[0].length < columns.length;
    const summary = element("summary", "", caption);
    const pane = element(
      "details",
      "",
      summary,
      rows.length > 0 && element("div", isSplit ? "scroller unprinted" : "scroller", this.grid(table, columns)),
      isSplit && element("div", "printed", parts.map((part) => this.grid(table, part))),
      note && element("p", "quiet", note),
    );
    pane.open = !folded;
    summary.addEventListener("click", () => {
      if (!pane.open) setAddress(tableLink(caption), true);
    });
    // The Back button then returns to this table.
    pane.addEventListener("click", ({ target }) => {
      if (target instanceof HTMLAnchorElement) setAddress(tableLink(caption), location.hash.includes("="));
    });
    return pane;
  }

  /**
   * @param {Table} table
   * @param {number[]} columns
   */
  grid({ headings, rows, minor, lead }, columns) {
    const filled = columns.filter((column) => rows.some((row) => row[column].text));
    const classes = headings.map((_, column) => {
      const isFigure = rows.every((row) => NUMBER.test(row[column].text));
      return [isFigure && "figure", minor.includes(column) && "minor", column < lead && `lead-${column}`].filter(Boolean).join(" ");
    });
    const head = element("tr", "", filled.map((column) => element("th", classes[column], headings[column])));
    const body = rows.map((cells) => {
      const row = element("tr", "", filled.map((column) => element("td", classes[column], this.content(cells[column]))));
      const players = cells.flatMap(({ player }) => player ?? []);
      if (players.length) this.rows.push({ row, players });
      return row;
    });
    return element("table", "", element("thead", "", head), element("tbody", "", body));
  }

  /** @param {Cell} cell */
  content({ text, games, player }) {
    if (player !== undefined && this.players[player].games.length) return anchor(text, playerLink(player));
    if (!games) return text;
    const words = text.split(" ").map((word, at) => {
      const game = games[at];
      return [at > 0 && " ", game === null ? word : anchor(word, linkTo({ game }))];
    });
    return element("span", "results", words);
  }
}
