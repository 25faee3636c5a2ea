// What is under way, and what went wrong. A failure only ever adds a message: it takes nothing off the page.

import { $, announce, onAction, whenNew, word } from "./dom.js";

const SLOW_MS = 10_000;

/** An error whose message is in the page's language. `detail` may be in English; `field` names a filter. */
export class Failure extends Error {
  constructor(message, { detail = "", code = null, field = null, status = null, lasting = true } = {}) {
    super(message);
    Object.assign(this, { detail, code, field, status, lasting });
  }
}

const running = new Map(); // the word for each task, by its controller
let retry = null;

function showStatus() {
  const key = [...running.values()].at(-1);
  $("#busy").hidden = !key;
  $("#status").textContent = key ? word(key) : "";
  $("main").ariaBusy = String(running.size > 0);
}

export const messageOf = (error) => (error instanceof Failure ? error.message : word("failed"));

/** `again` is offered unless the same request would only fail in the same way. */
export function showFailure(error, again = null) {
  const detail = error instanceof Failure ? error.detail : String(error);
  retry = error.lasting ? null : again;
  $("#failure").hidden = false;
  $("#error").textContent = messageOf(error);
  $("#failure details p").textContent = detail;
  Object.assign($("#failure details"), { hidden: !detail, open: false });
  $("[data-action=retry]").hidden = !retry;
  announce("failure", error);
}

export function dismiss() {
  $("#failure").hidden = true;
  $("#error").textContent = "";
}

/** Runs `task` with an AbortController of its own, and reports its failure unless it was cancelled. */
export async function attempt(status, task) {
  const controller = new AbortController();
  const mark = (key) => {
    if (key) running.set(controller, key);
    else running.delete(controller);
    showStatus();
  };
  const timer = setTimeout(() => running.has(controller) && mark("slow"), SLOW_MS);
  controller.signal.addEventListener("abort", () => mark(null));
  dismiss();
  mark(status);
  try {
    await task(controller);
  } catch (error) {
    if (!controller.signal.aborted) showFailure(error, () => attempt(status, task));
  } finally {
    clearTimeout(timer);
    mark(null);
  }
}

/** Returns whether anything was under way. */
export function cancel() {
  const controllers = [...running.keys()];
  for (const controller of controllers) controller.abort();
  return controllers.length > 0;
}

onAction("cancel", cancel);
onAction("dismiss", dismiss);
onAction("retry", () => retry());
whenNew("page", showStatus);
