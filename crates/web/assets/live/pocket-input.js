// Takes a piece from a pocket, by click, drag, touch or keys. `MoveInput` holds it by how its drop starts, as in "N@".

/** @import { MoveInput } from "./move-input.js" */

/**
 * @param {HTMLElement[]} plates where the players' pockets are shown
 * @param {MoveInput} input
 */
export function connectPockets(plates, input) {
  /** The pieces of the side to move. Every state draws them anew. */
  const slots = () =>
    plates
      .flatMap((plate) => [...plate.querySelectorAll(`.pocketed[data-side="${input.turn}"]`)])
      .filter((slot) => slot instanceof HTMLElement);

  /** @param {Event} event */
  function take(event) {
    const slot = slots().find((each) => event.composedPath().includes(each));
    if (!slot) return;
    event.preventDefault();
    const again = slot.dataset.drop === input.held;
    const isPress = event instanceof PointerEvent && event.type === "pointerdown";
    input.letGo();
    input.hold(again && !isPress ? undefined : slot.dataset.drop);
    if (isPress) input.grab(slot, again, event);
  }

  input.onHold = () => {
    for (const slot of slots()) {
      Object.assign(slot, { role: "button", tabIndex: 0, ariaPressed: String(slot.dataset.drop === input.held) });
    }
  };
  for (const plate of plates) {
    plate.addEventListener("pointerdown", (event) => event.isPrimary && event.button === 0 && take(event));
    // A screen reader clicks without a pointer.
    plate.addEventListener("click", (event) => event.detail === 0 && take(event));
    plate.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && take(event));
  }
}
