// The connection to the session. Requests go one at a time, so an old state never replaces a newer one.

/** @import { Action, Consent, ActionResponse, State } from "./types.js" */
import { byId } from "../common/dom.js";

const POLL_MILLISECONDS = 250;
const token = new URLSearchParams(location.search).get("token") ?? "";

/** @type {(path: string, query?: Record<string, string>) => string} */
export const address = (path, query) => `${path}?${new URLSearchParams({ token, ...query })}`;

export class Connection {
  /** @type {State | undefined} */
  state;
  /** @type {Promise<unknown>} */
  queue = Promise.resolve();
  waiting = 0;

  /** @param {(state: State, isFromElsewhere: boolean) => void} onState */
  constructor(onState) {
    this.onState = onState;
  }

  /**
   * @template T
   * @param {() => Promise<T>} task
   */
  inTurn(task) {
    const done = this.queue.then(task).then(
      (result) => {
        byId("offline").hidden = true;
        return result;
      },
      () => void (byId("offline").hidden = false),
    );
    this.queue = done;
    return done;
  }

  /** Follows what is done in the terminal and in other windows. */
  async poll() {
    await this.inTurn(async () => {
      const response = await fetch(address("state", { since: String(this.state?.revision ?? "") }));
      if (!response.ok) throw new Error(await response.text());
      if (response.status !== 204) this.onState((this.state = /** @type {State} */ (await response.json())), true);
    });
    setTimeout(() => this.poll(), POLL_MILLISECONDS);
  }

  /**
   * @param {Action | (() => Action | undefined)} action as a function, it is worked out in its turn
   * @param {Consent} consent
   */
  async send(action, consent = {}) {
    // An action is meant for the board that was seen, or for the one that our own earlier ones leave.
    const seen = this.waiting++ ? undefined : this.state?.revision;
    document.body.ariaBusy = "true";
    const result = await this.inTurn(async () => {
      const request = { action: typeof action === "function" ? action() : action, ...consent };
      if (!request.action || !this.state) return undefined;
      const body = JSON.stringify({ ...request, revision: seen ?? this.state.revision });
      const response = await fetch(address("text"), { method: "POST", body });
      if (response.status === 413) return refused(this.state, "That text is too long; save it as a file, and open that.");
      if (!response.ok) throw new Error(await response.text());
      const answered = /** @type {ActionResponse} */ (await response.json());
      this.state = answered.state;
      return answered;
    });
    // Even without an answer, since a piece may have been put down in advance.
    if (this.state) this.onState(this.state, false);
    document.body.ariaBusy = String(--this.waiting > 0);
    return result;
  }
}

/** @type {(state: State, refusal: string) => ActionResponse} */
const refused = (state, refusal) => ({
  state,
  refusal,
  remarks: [],
  tone: "note",
  answers: null,
  remedies: [],
  marked: [],
  listing: null,
  analysis: null,
});
