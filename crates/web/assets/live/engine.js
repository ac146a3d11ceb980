// The engine's panel: an evaluation bar, its best lines, and their arrows on the board.

/** @import { Board } from "../common/board.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Analysis } from "./types.js" */
import { button, byId, element, fill } from "../common/dom.js";
import { say } from "./dialogs.js";
import { perform } from "./actions.js";

/** The engine waits this long for the board to come to rest, so that stepping through a game is quick. */
const REST_MILLISECONDS = 300;

export class EnginePanel {
  isOn = false;
  /** @type {Analysis | undefined} */
  analysis;
  timer = 0;

  /**
   * @param {Connection} connection
   * @param {Board} board
   */
  constructor(connection, board) {
    this.connection = connection;
    this.board = board;
    byId("analyse").addEventListener("click", () => this.turn(!this.isOn));
  }

  /** @param {boolean} isOn */
  turn(isOn) {
    this.isOn = isOn;
    byId("analyse").ariaPressed = String(isOn);
    this.show();
  }

  show() {
    const { state } = this.connection;
    if (!state) return;
    const { fen, shapes = [] } = state.game.steps[state.cursor];
    const isShown = this.isOn && !state.task && Boolean(fen) && state.moves.length > 0;
    const lines = isShown && this.analysis?.fen === fen ? this.analysis?.lines : undefined;
    byId("engine").hidden = !isShown;
    this.board.draw([...shapes, ...(lines ?? []).flatMap(({ arrow }) => arrow ?? []).reverse()]);
    fill(byId("engine-name"), lines ? this.analysis?.engine : "Thinking…");
    fill(byId("lines"), lines?.map((line, index) => this.lineButton(line, index)));
    if (lines?.length) byId("bar").style.setProperty("--share", `${50 + 50 * lines[0].chances}%`);
    clearTimeout(this.timer);
    if (isShown && !lines) this.timer = setTimeout(() => this.think(), REST_MILLISECONDS);
  }

  /**
   * @param {Analysis["lines"][number]} line
   * @param {number} index
   */
  lineButton({ evaluation, moves }, index) {
    const add = () => perform(this.connection, { add: index + 1 });
    const made = button("", add, element("b", "", evaluation), element("span", "name", moves));
    made.title = `Add to the game: ${moves}`;
    return made;
  }

  async think() {
    const result = await this.connection.send("evaluate");
    this.analysis = result?.analysis ?? this.analysis;
    if (result?.analysis) return this.show();
    if (result?.refusal) say([result.refusal], "refused");
    this.turn(false);
  }
}
