// Questions, messages, and the picker for a promotion.

/** @import { Side } from "../common/types.js" */
import { pieceDrawing } from "../common/board.js";
import { button, byId, element, fill, typed } from "../common/dom.js";
import { capitalized } from "../common/words.js";

/** @param {string} id */
export const dialog = (id) => typed(id, HTMLDialogElement);

export function prepareDialogs() {
  for (const box of document.querySelectorAll("dialog")) {
    // A stray click beside a dialog must not cost what was typed in it.
    if (!box.querySelector("form")) box.addEventListener("pointerdown", (event) => event.target === box && box.close());
    for (const closer of box.querySelectorAll(".closes")) closer.addEventListener("click", () => box.close());
  }
}

/**
 * @param {string[]} texts
 * @param {string} tone
 * @param {HTMLElement} place
 */
export function say(texts, tone = "note", place = byId("message")) {
  const lines = texts.flatMap((text) => text.split("\n")).filter(Boolean);
  fill(place, lines.map((line) => element("p", "", line))).className = `message ${tone}`;
}

/**
 * Resolves to the place of the chosen element, or to -1 if the dialog is closed without a choice.
 * @param {string} id
 * @param {HTMLElement[]} choices
 * @returns {Promise<number>}
 */
function choiceIn(id, choices) {
  const box = dialog(id);
  box.showModal();
  return new Promise((resolve) => {
    // The event of an earlier closing may come after this opening.
    box.onclose = () => box.open || resolve(-1);
    choices.forEach((choice, index) => {
      choice.onclick = () => {
        resolve(index);
        box.close();
      };
    });
  });
}

/**
 * @param {string} question
 * @param {string} yes
 * @param {string | null} otherwise another way to go on, if there is one
 * @returns {Promise<"yes" | "otherwise" | undefined>}
 */
export async function ask(question, yes, otherwise = null) {
  fill(byId("question"), question);
  byId("otherwise").hidden = !otherwise;
  const choice = await choiceIn("confirmation", [fill(byId("yes"), yes), fill(byId("otherwise"), otherwise)]);
  return /** @type {const} */ (["yes", "otherwise"])[choice];
}

/**
 * @param {Side} side
 * @returns {Promise<string | undefined>}
 * @param {string[]} roles
 */
export async function pickPromotion(side, roles) {
  const choices = roles.map((role) => {
    const choice = button("", () => {}, pieceDrawing(`${side}-${role}`));
    choice.ariaLabel = capitalized(role);
    return choice;
  });
  fill(byId("choices"), choices);
  return roles[await choiceIn("promotion", choices)];
}
