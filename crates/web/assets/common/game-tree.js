// A game's tree of steps, and the ways through it.

/** @import { Frame, Game, Step } from "./types.js" */

export class GameTree {
  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.steps = game.steps;
    /** @type {number[][]} */
    this.children = this.steps.map(() => []);
    this.steps.forEach(({ parent }, index) => parent !== undefined && this.children[parent].push(index));
    this.mainLine = [0, ...this.continuation(0)];
  }

  /** @param {number} index */
  continuation(index) {
    const line = [];
    for (let next = this.children[index][0]; next; next = this.children[next][0]) line.push(next);
    return line;
  }

  /**
   * The step that is `by` places on among those that were tried in the place of `index`.
   * @param {number} index
   * @param {number} by
   */
  alternative(index, by) {
    const { parent } = this.steps[index];
    const choices = parent === undefined ? [] : this.children[parent];
    return choices.at((choices.indexOf(index) + by) % choices.length);
  }

  /**
   * The latest step on the way to `index` that passes `test`.
   * @param {number} index
   * @param {(step: Step) => unknown} test
   */
  latest(index, test) {
    /** @type {number | undefined} */
    let at = index;
    while (at !== undefined && !test(this.steps[at])) at = this.steps[at].parent;
    return at === undefined ? undefined : this.steps[at];
  }

  /**
   * What the board shows at `index`: after a move that was not played, the last known position.
   * @param {number} index
   * @returns {Frame}
   */
  frame(index) {
    return this.latest(index, (step) => step.fen) ?? {};
  }

  /** @param {number} index */
  opening(index) {
    return this.latest(index, (step) => step.opening)?.opening;
  }

  /** @param {number} index */
  label(index) {
    const { number, text, glyphs = "" } = this.steps[index];
    return index ? `${number ? `${number} ` : ""}${text}${glyphs}` : "Start";
  }

  /** @param {number} index */
  findingsAt(index) {
    return this.game.findings.filter((finding) => finding.step === index);
  }
}
