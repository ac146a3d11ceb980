// Sends what the user asks for, puts the session's questions, and shows its answers.

/** @import { Connection } from "./connection.js" */
/** @import { Action } from "./types.js" */
import { byId } from "../common/dom.js";
import { ask, say } from "./dialogs.js";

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
  } else if (result) {
    say([], "note", errorBox);
    say(result.remarks, result.tone);
  }
  return result;
}
