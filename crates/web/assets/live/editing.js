// The forms that change the game: a move's comment and glyphs, the tags, pasted text and a scoresheet.

/** @import { Connection } from "./connection.js" */
/** @import { Action, State } from "./types.js" */
import { byId, element, fill, typed } from "../common/dom.js";
import { dialog, say } from "./dialogs.js";
import { dropDraft, hasDraft, keepDraft, restoreDraft } from "./drafts.js";
import { perform } from "./actions.js";

/** @type {[nag: number, sign: string][][]} The glyphs that judge a move, and those that judge a position. */
const GLYPH_CHOICES = [
  [[3, "!!"], [1, "!"], [5, "!?"], [6, "?!"], [2, "?"], [4, "??"]],
  [[18, "+−"], [16, "±"], [14, "+="], [10, "="], [13, "∞"], [15, "=+"], [17, "∓"], [19, "−+"]],
];
/** These follow from the start position. */
const START_TAGS = ["FEN", "SetUp", "Variant"];

/** @type {Record<string, (state: State) => string>} What each form is about, by its id. */
const SUBJECTS = {
  annotation: ({ game, cursor, place }) => [place?.number, game.title, cursor, game.steps[cursor].fen].join(),
  tagging: ({ game, place }) => [place?.number, game.title].join(),
  pasting: () => "",
  transcribing: () => "",
};

/** @type {(id: string, state: State) => string} */
const draftKey = (id, state) => `${id} ${SUBJECTS[id](state)}`;

/**
 * Opens a form. It closes once what it makes has been carried out, and shows any refusal. What is
 * typed in it stays until then, or until its Discard button is pressed.
 * @param {Connection} connection
 * @param {State} state
 * @param {string} id
 * @param {() => Action} actionOf
 */
function openForm(connection, state, id, actionOf) {
  const [box, errorBox, key] = [dialog(id), byId(`${id}-message`), draftKey(id, state)];
  let place = SUBJECTS.annotation(state);
  say([], "note", errorBox);
  restoreDraft(key, box);
  box.oninput = () => keepDraft(key, box);
  box.onreset = (event) => {
    event.preventDefault();
    dropDraft(key);
    box.close();
  };
  box.onsubmit = async (event) => {
    event.preventDefault();
    const now = SUBJECTS.annotation(connection.state ?? state);
    if (now !== place) {
      place = now;
      return say(["The board has changed meanwhile. Send this again if it is meant for the new one."], "refused", errorBox);
    }
    const result = await perform(connection, actionOf(), errorBox);
    if (!result || result.refusal) return;
    dropDraft(key);
    box.close();
  };
  box.showModal();
}

/**
 * A row of glyphs of which at most one is chosen.
 * @param {[nag: number, sign: string][]} signs
 * @param {number[]} chosen
 */
function glyphRow(signs, chosen) {
  const labels = signs.map(([nag, sign]) => {
    const box = Object.assign(element("input", "unseen"), { type: "checkbox", name: `nag-${nag}`, value: nag, checked: chosen.includes(nag) });
    box.addEventListener("input", () => row.querySelectorAll("input").forEach((other) => (other.checked &&= other === box)));
    return element("label", "plain", box, sign);
  });
  const row = element("div", "buttons", labels);
  return row;
}

/**
 * The glyphs that are ticked, and those of `old` for which there is no box.
 * @param {number[]} old
 */
function chosenGlyphs(old) {
  const boxes = [...byId("glyphs").querySelectorAll("input")];
  const kept = old.filter((nag) => boxes.find((box) => Number(box.value) === nag)?.checked ?? true);
  return [...new Set([...kept, ...boxes.filter((box) => box.checked).map((box) => Number(box.value))])];
}

/**
 * Puts `text` in a field, and returns what tells its new text, or null while that is the same.
 * @param {string} id
 * @param {string} text
 */
function editedText(id, text) {
  const field = typed(id, HTMLTextAreaElement);
  field.value = text;
  const shown = field.value;
  return () => (field.value === shown ? null : field.value);
}

/**
 * @param {Connection} connection
 * @param {State} state
 * @param {string} label the move's
 */
export function annotate(connection, state, label) {
  const { notes, cursor } = state;
  const [preface, comment] = [editedText("preface", notes.preface ?? ""), editedText("comment", notes.comment)];
  byId("preface").hidden = notes.preface === null;
  fill(byId("annotated"), cursor ? label : "Before the first move");
  fill(byId("glyphs"), cursor > 0 && GLYPH_CHOICES.map((signs) => glyphRow(signs, notes.nags)));
  // Esc is how people finish a comment, and Undo takes it back.
  dialog("annotation").oncancel = (event) => {
    if (!hasDraft(draftKey("annotation", state))) return;
    event.preventDefault();
    dialog("annotation").querySelector("form")?.requestSubmit();
  };
  openForm(connection, state, "annotation", () => ({ annotate: { preface: preface(), comment: comment(), nags: chosenGlyphs(notes.nags) } }));
}

/**
 * The id of a form that was being filled in when the page was left.
 * @param {State} state
 */
export const unfinishedForm = (state) => Object.keys(SUBJECTS).find((id) => hasDraft(draftKey(id, state)));

/**
 * @param {Connection} connection
 * @param {State} state
 */
export function editTags(connection, state) {
  /** @type {(name: string, value: string) => HTMLInputElement} */
  const field = (name, value) => Object.assign(element("input", ""), { name, defaultValue: value, ariaLabel: name });
  const fields = state.game.tags.filter(([name]) => !START_TAGS.includes(name)).map(([name, value]) => field(name, value));
  const [newName, newValue] = [field("Name of a new tag", ""), field("Value of the new tag", "")];
  newName.placeholder = "New tag";
  fill(byId("tag-fields"), fields.map((input) => element("label", "", input.name, input)), element("p", "", newName, newValue));
  openForm(connection, state, "tagging", () => {
    const changed = fields.filter((input) => input.value !== input.defaultValue).map((input) => [input.name, input.value]);
    return { tags: newName.value || newValue.value ? [...changed, [newName.value, newValue.value]] : changed };
  });
}

/**
 * @param {Connection} connection
 * @param {State} state
 */
export function paste(connection, state) {
  const field = typed("pasted", HTMLTextAreaElement);
  field.value = "";
  openForm(connection, state, "pasting", () => ({ paste: field.value }));
}

/**
 * @param {Connection} connection
 * @param {State} state
 */
export function transcribe(connection, state) {
  const fields = ["first-sheet", "other-sheet"].map((id) => typed(id, HTMLTextAreaElement));
  for (const field of fields) {
    field.value = "";
    field.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) field.form?.requestSubmit();
    };
  }
  // The keyboard goes on to the first question, if there is one.
  dialog("transcribing").onclose = () => ["sheet-save", "sheet-answer"].forEach((id) => byId(id).focus());
  openForm(connection, state, "transcribing", () => ({ transcribe: fields.map((field) => field.value) }));
}
