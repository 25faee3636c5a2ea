// Requests to the service: the token, a time limit, a second try when it is busy, and failures in her language.

import { $, announce, ask, language, limit, parse, word } from "./dom.js";
import { Failure } from "./messages.js";
import { remember, state } from "./state.js";

const BUSY_WAITS_MS = [500, 1500];
export const SECONDS = { usual: 60, long: 600 };

let asking = null;

/** Requests that are refused together share one prompt. Resolves to whether a token was given. */
export function askForToken(wrong = false) {
  asking ??= (async () => {
    const input = $("#token input");
    $("#token-wrong").hidden = !wrong;
    const given = await ask($("#token"));
    if (given) remember({ token: input.value.trim() });
    [input.value, asking] = ["", null];
    if (given) announce("token");
    return Boolean(given);
  })();
  return asking;
}

/** One exchange, read to its end within the time limit. */
export async function exchange(path, options, { signal, seconds = SECONDS.usual } = {}) {
  const controller = new AbortController();
  const stop = () => controller.abort();
  const timer = setTimeout(stop, 1000 * seconds);
  signal?.addEventListener("abort", stop);
  try {
    signal?.throwIfAborted();
    const response = await fetch(path, { ...options, signal: controller.signal });
    return { status: response.status, blob: await response.blob() };
  } catch {
    throw new Failure(word(controller.signal.aborted ? "timeout" : "offline"), { lasting: false });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

export async function checked({ status, blob }) {
  if (status === 200) return blob;
  const {
    error = `HTTP ${status}`,
    code,
    values,
  } = await blob
    .text()
    .then(JSON.parse)
    .catch(() => ({}));
  const known = { status, lasting: status < 500 && ![401, 408, 429].includes(status) };
  // The service words an error in her language only if it has a code.
  if (code) throw new Failure(error, { ...known, code, field: values.field });
  if ([401, 404, 429].includes(status)) throw new Failure(word(`status_${status}`), known);
  const key = [403, 413].includes(status) ? `status_${status}` : status < 500 ? "refused" : "broken";
  throw new Failure(word(key), { ...known, detail: error });
}

/** Resolves to the answer's Blob. The options are `exchange`'s. */
export async function post(path, body, options) {
  const waits = [...BUSY_WAITS_MS];
  for (;;) {
    const { token } = state;
    const headers = { "Content-Type": "application/json", "Accept-Language": language() };
    if (token) headers.Authorization = `Bearer ${token}`;
    const answer = await exchange(path, { method: "POST", headers, body: JSON.stringify(body) }, options);
    if (answer.status === 429 && waits.length)
      await new Promise((resolve) => setTimeout(resolve, waits.shift()));
    else if (answer.status !== 401 || (token === state.token && !(await askForToken(token !== null)))) {
      return checked(answer);
    }
  }
}

export const postForJson = async (...request) => JSON.parse(await (await post(...request)).text());
export const part = async (name, body, options) =>
  parse(await (await post(`page/${name}`, body, options)).text());

/** A file as the service takes it. */
export async function encoded(file) {
  if (file.size > limit("upload")) throw new Failure(word("too_large", file.name, limit("upload") >> 20));
  const address = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Failure(word("unreadable", file.name)));
    reader.readAsDataURL(file);
  });
  return { name: file.webkitRelativePath || file.name, data: address.split(";base64,")[1] ?? "" };
}
