// Sends what the user asks for, puts the session's questions, and shows its answers.

/** @import { Connection } from "./connection.js" */
/** @import { Action, Remedy } from "./types.js" */
import { button, byId, element } from "../common/dom.js";
import { ask, say } from "./dialogs.js";

/** @type {Record<Remedy, string>} */
const REMEDY_LABELS = { "save-as-utf8": "Save a copy of the file in UTF-8", download: "Download this game" };

/** @type {(connection: Connection, remedy: Remedy) => HTMLElement} */
const remedyButton = (connection, remedy) =>
  button(`plain ${remedy}`, () => (remedy === "download" ? byId("download").click() : perform(connection, remedy)), REMEDY_LABELS[remedy]);

/**
 * Resolves to the result, unless a question was left unanswered or the program was not reached.
 * @param {Connection} connection
 * @param {Action | (() => Action | undefined)} action
 * @param {HTMLElement} errorBox where a refusal is shown
 */
export async function perform(connection, action, errorBox = byId("message")) {
  let result = await connection.send(action);
  if (result?.refusal && result.answers) {
    const answer = await ask(result.refusal, ...result.answers);
    if (!answer) return undefined;
    result = await connection.send(action, answer === "yes" ? { confirmed: true } : { declined: true });
  }
  if (result?.refusal) {
    say([result.refusal], "refused", errorBox);
    const remedies = result.remedies.map((remedy) => remedyButton(connection, remedy));
    if (remedies.length) {
      errorBox.append(element("div", "buttons", remedies));
      // On a phone this is below the screen, and a failed save must not pass for a good one.
      errorBox.scrollIntoView({ block: "nearest" });
    }
  } else if (result) {
    say([], "note", errorBox);
    say(result.remarks, result.tone);
  }
  return result;
}

/**
 * A command that does nothing while its last use is still being answered, however slowly.
 * @param {() => Promise<unknown>} command
 */
export function oneAtATime(command) {
  let isRunning = false;
  return async () => {
    if (isRunning) return;
    isRunning = true;
    await command().finally(() => (isRunning = false));
  };
}
