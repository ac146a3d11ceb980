// The evaluation graph: White's chances along the main line.

/** @import { GameTree } from "../common/game-tree.js" */
import { drawing, fill } from "../common/dom.js";

export class Graph {
  cursor = drawing("path", { class: "cursor" });

  /**
   * @param {HTMLElement} root
   * @param {GameTree} tree
   * @param {(step: number) => void} onPick
   */
  constructor(root, tree, onPick) {
    const line = tree.mainLine.filter((index) => tree.steps[index].fen);
    this.line = line;
    const chances = line.map((index) => tree.steps[index].evaluation?.[1]);
    const points = chances.flatMap((chance, ply) => (chance === undefined ? [] : [[ply, -chance]]));
    root.hidden = points.length < 2;
    if (root.hidden) return;

    const plies = line.length - 1;
    const curve = [[0, points[0][1]], ...points, [plies, points[points.length - 1][1]]].join(" ");
    fill(
      root,
      drawing(
        "svg",
        { viewBox: `0 -1.05 ${plies} 2.1`, preserveAspectRatio: "none" },
        drawing("path", { class: "white", d: `M0,2 ${curve} ${plies},2z` }),
        drawing("path", { class: "level", d: `M0 0H${plies}` }),
        this.cursor,
      ),
    );
    root.onpointerdown = root.onpointermove = (event) => {
      if (!event.buttons) return;
      const { x, width } = root.getBoundingClientRect();
      const ply = Math.round(((event.clientX - x) / width) * plies);
      onPick(line[Math.max(0, Math.min(plies, ply))]);
    };
  }

  /** @param {number} index */
  highlight(index) {
    const ply = this.line.indexOf(index);
    this.cursor.setAttribute("d", ply < 0 ? "M0 0" : `M${ply} -2V2`);
  }
}
