import { el, fill } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { announce } from "../ui/action.js";
import { isSuspended } from "../ui/input-guard.js";
import { notice } from "../ui/parts.js";
import { findEarlierDecisions } from "./items.js";

/** @typedef {import("../app/types.js").RequestError} RequestError */
/** @typedef {{ output?: unknown, version?: number, reason?: string }} DecisionBody */

/**
 * @typedef {object} DecisionEndpoint What differs between a draft and a tool call.
 * @property {(verb: "approve" | "reject", body: DecisionBody) => Promise<string | null>} sendRequest
 *   Resolves with null if the decision was applied, or else with a description of the earlier one.
 * @property {(error: RequestError) => Promise<boolean>} showError Resolves with whether the sheet
 *   now shows the error.
 */

/**
 * Called once the item has left the review. `shouldAdvance` is false if the sheet must stay: the
 * user is typing in it, or has yet to read that somebody else decided.
 *
 * @typedef {(shouldAdvance: boolean) => void} CloseListener
 */

const LABELS = {
  approve: { pending: "Approving…", done: "Approved" },
  reject: { pending: "Rejecting…", done: "Rejected" },
};

/** The decision on one item: open, pending while its request is in flight, and then closed. */
export class Decision {
  /** Shows the state. It must be a descendant of the item's `.sheet`. */
  element = /** @type {HTMLElement} */ (el("div.decision", { role: "status" }));
  /** @type {"open" | "pending" | "closed"} */
  #state = "open";
  /** @type {string | null} What polling last found, even while a request was pending. */
  #earlierDecision = null;
  #item;
  #endpoint;
  #onClose;

  /**
   * @param {import("./items.js").ReviewItem} item
   * @param {DecisionEndpoint} endpoint
   * @param {CloseListener} onClose
   */
  constructor(item, endpoint, onClose) {
    this.#item = item;
    this.#endpoint = endpoint;
    this.#onClose = onClose;
  }

  isClosed() {
    return this.#state === "closed";
  }

  /**
   * @param {"approve" | "reject"} verb
   * @param {() => Promise<DecisionBody | null>} buildBody Resolves with null to cancel.
   */
  async submit(verb, buildBody) {
    if (this.#state !== "open") {
      return;
    }
    if (isSuspended(this.element)) {
      const text =
        "Not applied: this had only just appeared or changed. Wait a second, then decide.";
      this.#setState("open", notice("warn", text));
      return;
    }
    this.#setState("pending", notice("busy", LABELS[verb].pending));
    try {
      const body = await buildBody();
      await (body ? this.#sendRequest(verb, body) : this.#setState("open"));
    } catch (error) {
      await this.#handleError(/** @type {RequestError} */ (error));
    }
    // Polling reports a decision once, so one that arrived during a failed request is applied now.
    if (this.#earlierDecision) {
      this.observeEarlierDecision(this.#earlierDecision);
    }
  }

  /**
   * Reports a decision that polling found. While a request is pending, its response does that.
   *
   * @param {string} description
   */
  observeEarlierDecision(description) {
    this.#earlierDecision = description;
    if (this.#state === "open") {
      this.#close("warn", description, false);
    }
  }

  /**
   * @param {"approve" | "reject"} verb
   * @param {DecisionBody} body
   */
  async #sendRequest(verb, body) {
    const sheet = this.#getSheet();
    const listening = new AbortController();
    let hasNewInput = false;
    for (const type of ["keydown", "pointerdown"]) {
      const options = { capture: true, signal: listening.signal };
      document.addEventListener(type, () => (hasNewInput = true), options);
    }
    const earlierDecision = await this.#endpoint
      .sendRequest(verb, body)
      .finally(() => listening.abort());
    if (earlierDecision) {
      this.#closeAsConflict(earlierDecision);
      return;
    }
    const isTyping = hasNewInput && sheet.querySelector(":is(input, textarea, select):focus");
    announce(`${LABELS[verb].done} ${this.#item.title}.`);
    this.#close("good", `${LABELS[verb].done} by you.`, !isTyping);
  }

  /** @param {RequestError} error */
  async #handleError(error) {
    if (error.status === 409 || error.status === 404) {
      // If this read fails too, the request's own error is reported below.
      const [earlierDecision] = await findEarlierDecisions([this.#item]).catch(() => []);
      if (earlierDecision) {
        this.#closeAsConflict(earlierDecision.description);
        return;
      }
    }
    this.#setState("open");
    if (!(await this.#endpoint.showError(error)) || !this.element.isConnected) {
      announce(`${this.#item.title}: ${sentence(error.message)}`, "bad");
    }
  }

  /** @param {string} description */
  #closeAsConflict(description) {
    announce(`Your request did not change ${this.#item.title}. ${description}`, "bad");
    this.#close("warn", description, false);
  }

  /**
   * @param {string} tone
   * @param {string} text
   * @param {boolean} shouldAdvance
   */
  #close(tone, text, shouldAdvance) {
    const nextButton = el("button", { onclick: () => this.#onClose(true) }, "Next item");
    this.#setState("closed", el(`div.notice.row.${tone}`, el("span.text", text), nextButton));
    this.#onClose(shouldAdvance);
  }

  /**
   * @param {"open" | "pending" | "closed"} state
   * @param {HTMLElement} [content]
   */
  #setState(state, content) {
    const sheet = this.#getSheet();
    this.#state = state;
    sheet.dataset.state = state;
    fill(this.element, content);
    // An edit made now would be shown but not approved. Disabling a focused field would blur it.
    sheet.querySelectorAll("textarea").forEach((field) => (field.readOnly = state !== "open"));
    sheet.querySelectorAll("select").forEach((menu) => {
      menu.disabled = state !== "open" && menu !== document.activeElement;
    });
  }

  #getSheet() {
    return /** @type {HTMLElement} */ (this.element.closest(".sheet"));
  }
}
