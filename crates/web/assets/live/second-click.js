// The second click of a double click must not land on what the first one put there, nor do the
// same thing twice. It is dropped, unless both are in one field or one part marked `data-repeats`.

const DOUBLE_MILLISECONDS = 500;
/** How far a second press may stray, in pixels. A finger is less exact than a mouse. */
const REACH = { mouse: 10, touch: 30 };

/** @param {Event} event */
const repeatingPart = ({ target }) => (target instanceof Element ? target.closest("[data-repeats], input, textarea, select") : null);

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Makes a function that is told each press, and says whether it is too soon after the last. */
function pressTimer() {
  /** @type {{ time: number, part: Element | null }} */
  let last = { time: -Infinity, part: null };
  return (/** @type {Event} */ event) => {
    const { time, part } = last;
    last = { time: event.timeStamp, part: repeatingPart(event) };
    return last.time - time < DOUBLE_MILLISECONDS && !(part && part === last.part);
  };
}

function dropSecondPresses() {
  /** @type {PointerEvent | undefined} */
  let last;
  let isDropping = false;
  const isTooSoon = pressTimer();
  /** @param {PointerEvent} event */
  const press = (event) => {
    const distance = last ? Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) : Infinity;
    isDropping = isTooSoon(event) && distance <= (event.pointerType === "mouse" ? REACH.mouse : REACH.touch);
    last = event;
    if (isDropping) drop(event);
  };
  addEventListener("pointerdown", press, true);
  addEventListener("keydown", () => (isDropping = false), true);
  for (const type of /** @type {const} */ (["mousedown", "click"])) {
    addEventListener(type, (event) => isDropping && event.detail > 0 && drop(event), true);
  }
}

/** The same for Enter or Space, pressed twice or held down. */
function dropSecondKeys() {
  let isTooSoon = pressTimer();
  /** @param {MouseEvent} event */
  const click = (event) => {
    if (event.detail > 0 || event.target !== document.activeElement || !(event.target instanceof HTMLButtonElement)) return;
    if (isTooSoon(event)) drop(event);
  };
  /** @param {KeyboardEvent} event */
  const key = (event) => {
    if (event.key !== "Enter" && event.key !== " ") isTooSoon = pressTimer();
    else if (event.repeat && !repeatingPart(event)) drop(event);
  };
  addEventListener("click", click, true);
  addEventListener("keydown", key, true);
}

export function dropSecondClicks() {
  dropSecondPresses();
  dropSecondKeys();
}
