// Switching the page's controls on and off, without losing the keyboard.

import { byId, typed } from "../common/dom.js";

/** @param {Record<string, unknown>} buttons whether each can be pressed, by its id */
export function enable(buttons) {
  for (const [id, isEnabled] of Object.entries(buttons)) {
    const control = typed(id, HTMLButtonElement);
    // A disabled button that has the focus swallows every key.
    if (!isEnabled) control.blur();
    control.disabled = !isEnabled;
  }
}

/** @param {Record<string, unknown>} parts whether each shows, by its id */
export function display(parts) {
  for (const [id, isShown] of Object.entries(parts)) byId(id).hidden = !isShown;
}
