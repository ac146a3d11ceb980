// The forms that change the game: a move's comment and glyphs, the tags, and pasted text.

/** @import { Connection } from "./connection.js" */
/** @import { Action, State } from "./types.js" */
import { byId, element, fill, typed } from "../common/dom.js";
import { dialog, say } from "./dialogs.js";
import { perform } from "./actions.js";

/** @type {[nag: number, sign: string][][]} The glyphs that judge a move, and those that judge a position. */
const GLYPH_CHOICES = [
  [[3, "!!"], [1, "!"], [5, "!?"], [6, "?!"], [2, "?"], [4, "??"]],
  [[18, "+−"], [16, "±"], [14, "+="], [10, "="], [13, "∞"], [15, "=+"], [17, "∓"], [19, "−+"]],
];
/** These follow from the start position. */
const START_TAGS = ["FEN", "SetUp", "Variant"];

/** @param {State} state */
const placeOf = ({ game, cursor }) => [game.title, cursor, game.steps[cursor].fen].join();

/**
 * Opens a form. It closes once what it makes has been carried out, and shows any refusal.
 * @param {Connection} connection
 * @param {string} id
 * @param {() => Action} actionOf
 */
function openForm(connection, id, actionOf) {
  const errorBox = byId(`${id}-message`);
  let place = connection.state && placeOf(connection.state);
  say([], "note", errorBox);
  dialog(id).onsubmit = async (event) => {
    event.preventDefault();
    if (connection.state && placeOf(connection.state) !== place) {
      place = placeOf(connection.state);
      return say(["The board has changed meanwhile. Send this again if it is meant for the new one."], "refused", errorBox);
    }
    const result = await perform(connection, actionOf(), errorBox);
    if (result && !result.refusal) dialog(id).close();
  };
  dialog(id).showModal();
}

/**
 * A row of glyphs of which at most one is chosen.
 * @param {[nag: number, sign: string][]} signs
 * @param {Set<number>} chosen
 */
function glyphRow(signs, chosen) {
  const boxes = signs.map(([nag, sign]) => ({ nag, sign, box: element("input", "unseen") }));
  for (const { nag, box } of boxes) {
    Object.assign(box, { type: "checkbox", value: nag, checked: chosen.has(nag) });
    box.addEventListener("change", () => {
      for (const other of boxes) {
        other.box.checked &&= other.box === box;
        chosen.delete(other.nag);
      }
      if (box.checked) chosen.add(nag);
    });
  }
  return element("div", "buttons", boxes.map(({ sign, box }) => element("label", "plain", box, sign)));
}

/**
 * @param {Connection} connection
 * @param {State} state
 * @param {string} label the move's
 */
export function annotate(connection, { notes, cursor }, label) {
  const [field, nags] = [typed("comment", HTMLTextAreaElement), new Set(notes.nags)];
  field.value = notes.comment;
  const shown = field.value;
  fill(byId("annotated"), cursor ? label : "Before the first move");
  fill(byId("glyphs"), cursor > 0 && GLYPH_CHOICES.map((signs) => glyphRow(signs, nags)));
  openForm(connection, "annotation", () => ({ annotate: { comment: field.value === shown ? null : field.value, nags: [...nags] } }));
}

/**
 * @param {Connection} connection
 * @param {State} state
 */
export function editTags(connection, { game }) {
  /** @type {(name: string, value: string) => HTMLInputElement} */
  const field = (name, value) => Object.assign(element("input", ""), { name, defaultValue: value, ariaLabel: name });
  const fields = game.tags.filter(([name]) => !START_TAGS.includes(name)).map(([name, value]) => field(name, value));
  const [newName, newValue] = [field("Name of a new tag", ""), field("Value of the new tag", "")];
  newName.placeholder = "New tag";
  fill(byId("tag-fields"), fields.map((input) => element("label", "", input.name, input)), element("p", "", newName, newValue));
  openForm(connection, "tagging", () => {
    const changed = fields.filter((input) => input.value !== input.defaultValue).map((input) => [input.name, input.value]);
    return { tags: newName.value || newValue.value ? [...changed, [newName.value, newValue.value]] : changed };
  });
}

/** @param {Connection} connection */
export function paste(connection) {
  const field = typed("pasted", HTMLTextAreaElement);
  field.value = "";
  openForm(connection, "pasting", () => ({ paste: field.value }));
}
