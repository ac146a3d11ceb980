// The list of games, and its search.

/** @import { Finding } from "../common/types.js" */
/** @import { Player, ReportGame } from "./types.js" */
import { button, byId, element, fill, reveal, typed } from "../common/dom.js";
import { counted, resultText } from "../common/words.js";
import { bestFits, gameMatcher } from "./search.js";

/** @param {Finding[]} findings */
export function badges(findings) {
  return ["error", "warning", "note"].map((severity) => {
    const number = findings.filter((finding) => finding.severity === severity).length;
    return number > 0 && element("span", `badge ${severity}`, counted(number, severity));
  });
}

export class GameList {
  pane = byId("games");
  search = typed("search", HTMLInputElement);
  onlyFindings = typed("only-findings", HTMLInputElement);
  chosen = 0;
  /** @type {Player | undefined} Whose games are listed, until something else is typed. */
  player;

  /**
   * @param {ReportGame[]} games
   * @param {(game: number) => void} onPick
   */
  constructor(games, onPick) {
    this.games = games;
    this.matchers = games.map(gameMatcher);
    /** The games that the search leaves. */
    this.listed = [...games.keys()];
    const pick = (/** @type {number} */ index) => {
      this.unfold(false);
      onPick(index);
    };
    this.entries = games.map(({ number, title, result, findings, file }, index) =>
      button(
        "entry",
        ({ detail }) => {
          pick(index);
          // After a click, ↑ and ↓ are meant for the game's variations and not for the list.
          if (detail) this.entries[index].blur();
        },
        element("span", "quiet number", String(number)),
        element("span", "name", title),
        element("span", "quiet", resultText(result)),
        (file || findings.length > 0) && element("span", "badges", badges(findings), file && element("span", "quiet", file)),
      ),
    );
    fill(this.pane, this.entries);
    byId("filter").hidden = !games.some((game) => game.findings.length);
    this.onlyFindings.addEventListener("change", () => this.narrow());
    this.search.addEventListener("input", () => this.listPlayer(undefined, this.search.value));
    this.search.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.search.blur();
      if (key === "Enter" && this.listed.length) pick(this.listed[0]);
      if (key === "Enter" || key === "ArrowDown") this.entries[this.listed[0]]?.focus();
    });
    byId("unfold").addEventListener("click", () => this.unfold(byId("unfold").ariaExpanded !== "true"));
    this.pane.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      const focused = this.entries.findIndex((entry) => entry === event.target);
      const next = this.neighbour(focused, event.key === "ArrowUp" ? -1 : 1);
      if (next === undefined) return;
      onPick(next);
      this.entries[next].focus();
    });
  }

  /**
   * On a narrow screen the list covers the board, so it shows only on request.
   * @param {boolean} isOpen
   */
  unfold(isOpen) {
    byId("unfold").ariaExpanded = String(isOpen);
    if (isOpen) reveal(this.pane, this.entries[this.chosen]);
  }

  /**
   * Lists a player's games, under whatever spellings they have, or else those that `text` fits.
   * @param {Player | undefined} player
   * @param {string} text
   */
  listPlayer(player, text = player?.name ?? "") {
    this.player = player;
    if (this.search.value !== text) this.search.value = text;
    this.narrow();
  }

  narrow() {
    const own = this.player && new Set(this.player.games);
    const fits = own ? this.games.map((_, index) => own.has(index)) : bestFits(this.matchers, this.search.value);
    this.listed = [];
    this.games.forEach((game, index) => {
      const isWanted = fits[index] && (!this.onlyFindings.checked || game.findings.length > 0);
      this.entries[index].hidden = !isWanted;
      if (isWanted) this.listed.push(index);
    });
    const isNarrowed = this.listed.length < this.games.length;
    fill(byId("found"), isNarrowed && `${this.listed.length} of ${counted(this.games.length, "game")}`);
    this.unfold(true);
    this.choose(this.chosen);
  }

  /**
   * The listed game before or after `index`.
   * @param {number} index
   * @param {-1 | 1} direction
   */
  neighbour(index, direction) {
    return direction > 0 ? this.listed.find((other) => other > index) : this.listed.findLast((other) => other < index);
  }

  /**
   * Marks a game as the open one. Tab stops once in the list, and the arrow keys move within it.
   * @param {number} index
   */
  choose(index) {
    this.chosen = index;
    const stop = this.listed.includes(index) ? index : this.listed[0];
    this.entries.forEach((entry, other) => {
      entry.ariaCurrent = String(other === index);
      entry.tabIndex = other === stop ? 0 : -1;
    });
    if (stop === index) reveal(this.pane, this.entries[index]);
    fill(byId("unfold"), `Game ${index + 1} of ${this.games.length}`);
  }
}
