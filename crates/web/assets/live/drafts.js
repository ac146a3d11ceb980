// What has been typed and not yet sent. It outlasts a reload, and goes with the browser's tab.

/** @typedef {Record<string, string | boolean>} Draft */

/** @param {ParentNode} box */
const fieldsIn = (box) => /** @type {HTMLInputElement[]} */ ([...box.querySelectorAll("input, textarea")]);

/** @type {(field: HTMLInputElement) => string} */
const fieldKey = (field) => field.id || field.name;

/** Where the browser's settings forbid a store, drafts last until a reload. */
const draftStore = (() => {
  try {
    return /** @type {Record<string, string>} */ (sessionStorage);
  } catch {
    return {};
  }
})();

/**
 * @param {string} key
 * @param {ParentNode} box
 */
export function keepDraft(key, box) {
  const entries = fieldsIn(box).map((field) => [fieldKey(field), field.type === "checkbox" ? field.checked : field.value]);
  draftStore[key] = JSON.stringify(Object.fromEntries(entries));
}

/**
 * @param {string} key
 * @param {ParentNode} box
 */
export function restoreDraft(key, box) {
  /** @type {Draft} */
  const draft = JSON.parse(draftStore[key] ?? "{}");
  for (const field of fieldsIn(box)) {
    const kept = draft[fieldKey(field)];
    if (typeof kept === "boolean") field.checked = kept;
    else if (typeof kept === "string") field.value = kept;
  }
}

/** @param {string} key */
export const hasDraft = (key) => key in draftStore;

/** @param {string} key */
export const dropDraft = (key) => delete draftStore[key];
