// Views, and the browser's history of them. As between web pages, the old view stays until the new one has
// arrived, and only the latest request can arrive. The address never changes: a view is the entry's state.

import { $, all, announce, language, on, onAction, whenNew } from "./dom.js";
import { attempt, cancel, dismiss } from "./messages.js";
import { remember, state, writeNow } from "./state.js";

const CACHED_VIEWS = 20;

const kinds = new Map();
const cache = new Map(); // the markup and focus of the views last seen
let current = null; // { view, node, focus, isBlank }
let pending = null; // { view, options, controller }

/**
 * If a view has markup to fetch for the element `place`, `load(view)` gives a function that does so.
 * `arrive(view, node)` may complete the view before it is recorded, and `shown(view, node)` follows.
 */
export const defineView = (name, kind) => kinds.set(name, kind);
export const currentView = () => current?.view;

const keyOf = (view) => JSON.stringify(view);
const section = (view) => $(`[data-view=${view.name}]`);

function rememberPlace() {
  if (!current || current.isBlank) return;
  const { view, node } = current;
  current.focus = document.activeElement;
  state.places[keyOf(view)] = {
    top: scrollY,
    open: node ? all("details[id][open]", node).map(({ id }) => id) : [],
    panes: node ? all(".text", node).map(({ scrollTop }) => scrollTop) : [],
  };
}

function restorePlace({ top, open, panes }, node) {
  if (node) {
    for (const details of all("details[id]", node)) details.open = open.includes(details.id);
    all(".text", node).forEach((pane, at) => (pane.scrollTop = panes[at] ?? 0));
  }
  scrollTo(0, top);
}

function record(view, replace) {
  const address = state.language ? `?lang=${language()}` : null;
  history[replace ? "replaceState" : "pushState"]({ matter: state.key, view }, "", address);
}

function show(entry, { replace = false, returning = false, keepFocus = false }) {
  const { view, node } = entry;
  const kind = kinds.get(view.name);
  rememberPlace();
  kind.arrive?.(view, node);
  record(view, replace || (current !== null && keyOf(view) === keyOf(current.view)));
  current = entry;
  cache.delete(keyOf(view));
  if (node) cache.set(keyOf(view), entry);
  if (cache.size > CACHED_VIEWS) cache.delete(cache.keys().next().value);

  for (const one of all("[data-view]")) one.hidden = one !== section(view);
  for (const tab of all("nav [data-tab]")) tab.ariaCurrent = tab.dataset.tab === view.name ? "page" : null;
  if (kind.place) $(kind.place).replaceChildren(...(node ? [node] : []));
  kind.shown?.(view, node);
  announce("view");

  const heading = $("[tabindex='-1']", section(view)) ?? $("textarea", section(view));
  const place = returning && state.places[keyOf(view)];
  if (place) restorePlace(place, node);
  else if (!keepFocus) (view.name === "search" && node ? node : document.body).scrollIntoView();
  if (!keepFocus)
    (entry.focus?.isConnected && entry.focus !== document.body ? entry.focus : heading)?.focus({
      preventScroll: true,
    });
  remember();
}

/** With `returning`, the view is as she left it. With `replace`, it takes the present entry of the history. */
export function go(view, options = {}) {
  const { load, status } = kinds.get(view.name);
  const cached = options.returning && cache.get(keyOf(view));
  const loading = !cached && load?.(view);
  pending?.controller.abort();
  if (!loading) {
    dismiss();
    return show(cached || { view }, options);
  }
  return attempt(status, async (controller) => {
    pending?.controller.abort();
    pending = { view, options, controller };
    const typed = new AbortController();
    addEventListener("input", () => typed.abort(), { signal: typed.signal });
    try {
      const node = (await loading(controller.signal)).firstElementChild;
      // She may have gone on typing meanwhile.
      const keepFocus = options.keepFocus || (typed.signal.aborted && view.name === current?.view.name);
      if (!controller.signal.aborted) show({ view: { ...view }, node }, { ...options, keepFocus });
    } finally {
      typed.abort();
      if (pending?.controller === controller) pending = null;
    }
  });
}

/** Fetches again the view that is awaited, or else the one on show. */
export function refresh() {
  cache.clear();
  if (pending && !pending.controller.signal.aborted) return go(pending.view, pending.options);
  return go(current.view, { replace: true, returning: true, keepFocus: true });
}

export const forgetViews = () => cache.clear();

/** Shows the view of the present history entry, after a reload, Back or Forward. */
export function resume() {
  const { matter, view: recorded } = history.state ?? {};
  const isKnown = matter === state.key && (recorded.search ?? -1) < state.matter.searches.length;
  const view = isKnown ? recorded : state.lastSearch;
  // The entry has changed already, so the old view must not stand for it if the new one fails.
  if (!cache.has(keyOf(view))) show({ view, isBlank: true }, { replace: true, keepFocus: true });
  return go(view, { replace: true, returning: true });
}

/** Puts the view on show into a new body, where it stays until it has been fetched in the new language. */
export function carryOver(replaceBody) {
  rememberPlace();
  const entry = current;
  replaceBody();
  current = null;
  show(entry, { replace: true, returning: true, keepFocus: true });
}

history.scrollRestoration = "manual";
addEventListener("popstate", resume);
addEventListener("pagehide", () => {
  rememberPlace();
  writeNow();
});

onAction("back", () => history.back());
onAction("tab", ({ dataset: { tab } }) =>
  go(tab === "search" ? state.lastSearch : { name: tab }, { returning: true }),
);
on("keydown", "html", (_, { key, target, isComposing }) => {
  if (key !== "Escape" || isComposing || $("dialog[open]") || target.ariaExpanded === "true") return;
  if (cancel()) return;
  if (!$("#failure").hidden) dismiss();
  else if (
    current.view.name === "case" &&
    !target.matches("textarea") &&
    !(target.type === "search" && target.value)
  )
    history.back();
});
whenNew("matter", () => {
  cache.clear();
  current = null;
});
