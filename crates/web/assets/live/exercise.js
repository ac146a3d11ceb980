// A lesson's step, a puzzle or a drill: the task, the count, and the way on.

/** @import { Panel } from "./types.js" */
import { byId, element, fill } from "../common/dom.js";
import { display } from "./controls.js";

/** @type {Panel} */
export function showExercise({ task, game, cursor }) {
  const [right, done] = task?.score ?? [0, 0];
  const focused = document.activeElement?.id;
  fill(byId("task"), task?.text && element("p", "", task.text));
  fill(byId("score"), done > 0 && `${right} of ${done} right`);
  if (task && game.steps[cursor].comment === task.text) fill(byId("caption"));
  document.body.classList.toggle("training", Boolean(task));
  document.body.classList.toggle("answered", Boolean(task?.answered));
  display({ hint: !task?.answered, skip: task && !task.answered, "next-exercise": task?.answered });
  // These two take each other's place, so the keyboard goes with them.
  if (focused === "skip" || focused === "next-exercise") byId(task?.answered ? "next-exercise" : "skip").focus();
}
