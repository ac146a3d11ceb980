// Elements are only ever built here, from names and text, so a game's text cannot become markup.

/** @import { Child } from "./types.js" */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function typed(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${kind.name} named ${id}`);
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/**
 * @param {Element} parent
 * @param {Child} child
 */
function append(parent, child) {
  if (Array.isArray(child)) for (const part of child) append(parent, part);
  else if (child) parent.append(child);
}

/**
 * @template {Element} T
 * @param {T} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  append(parent, children);
  return parent;
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} classes
 * @param {Child[]} children
 */
export function element(name, classes, ...children) {
  const made = document.createElement(name);
  if (classes) made.className = classes;
  return fill(made, children);
}

/**
 * @param {string} classes
 * @param {(event: MouseEvent) => void} onClick
 * @param {Child[]} children
 */
export function button(classes, onClick, ...children) {
  const made = element("button", classes, children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

/**
 * @param {string} name
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function drawing(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return fill(made, children);
}

/**
 * Scrolls `pane` alone, so that it shows `first`, and as far as it can all down to `last`.
 * scrollIntoView would also move a phone's page away from the board.
 * @param {Element} pane
 * @param {Element} first
 * @param {Element} last
 */
export function reveal(pane, first, last = first) {
  const outer = pane.getBoundingClientRect();
  const { top } = first.getBoundingClientRect();
  const { bottom } = last.getBoundingClientRect();
  if (top >= outer.top && bottom <= outer.bottom) return;
  const spare = Math.max(0, outer.height - (bottom - top));
  pane.scrollTop += top - outer.top - spare / 3;
}

/**
 * Runs `actions[key]`, unless the key was meant for a field, a dialog or the browser.
 * @param {Record<string, () => void>} actions
 */
export function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    // A checkbox keeps the focus after a click, and has no use for these keys.
    const isField = event.target instanceof Element && event.target.matches(":is(input:not([type=checkbox]), textarea, select):not(dialog *)");
    const isTyping = isField || document.querySelector("dialog[open]");
    // Many keyboards make [ and ] with AltGr or Option.
    const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !(/^[[\]]$/.test(key) && !event.metaKey);
    if (event.defaultPrevented || isTyping || isChord || !Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]();
  });
}

/**
 * Makes each command the job of the button that has its name as its id.
 * @param {Record<string, () => void>} commands
 */
export function onClicks(commands) {
  for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", () => command());
}
