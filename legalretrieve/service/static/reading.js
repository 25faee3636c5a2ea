// One case: opening it, following a pair of sentences or a quotation into the text, and the lines between pairs.

import { $, all, on, onAction, whenNew } from "./dom.js";
import { caseOf, idOf } from "./matter.js";
import { currentView, defineView, go } from "./navigation.js";
import { part } from "./service.js";
import { state } from "./state.js";

// A view of a case is { name, id, search, against, matchedBy }. It is compared `against` the "search" or the "facts".
function questionOf({ against, search }) {
  const { facts, searches } = state.matter;
  if (against === "facts") return facts.trim() ? { query: facts } : null;
  return against && search !== null ? { ...searches[search].question, court: null } : null;
}

function open(control) {
  const [id, from] = [idOf(control), currentView()];
  const search = (from.name === "matter" ? caseOf(id).search : from.search) ?? null;
  const wanted = control.closest("[data-against]")?.dataset.against ?? from.against;
  // The search that found a chosen case may have been left out of the saved matter.
  const against = wanted && search === null ? "facts" : wanted;
  go({ name: "case", id, search, against, matchedBy: control.closest("[data-id]").dataset.matchedBy });
}

/** Scrolls a pane so that a sentence's start, which names its speaker, is in view. */
function revealInPane(sentence, box = sentence.getBoundingClientRect()) {
  const pane = sentence.closest(".text");
  const outer = pane.getBoundingClientRect();
  const margin = Math.max(8, Math.min(outer.height / 4, outer.height - box.height - 8));
  if (box.top < outer.top || box.bottom > outer.bottom) pane.scrollTop += box.top - outer.top - margin;
}

/** Also scrolls the page. `range` is the part of the sentence to show, if not all of it. */
export function reveal(sentence, range = sentence) {
  revealInPane(sentence, range.getBoundingClientRect());
  const { top, bottom } = range.getBoundingClientRect();
  const covered = $("#case .toolbar").getBoundingClientRect().bottom;
  if (top >= covered && bottom <= innerHeight) return;
  const pane = sentence.closest(".text");
  const anchor = pane.matches(".pane")
    ? pane.getBoundingClientRect().top - 48
    : top - (innerHeight - covered) / 4;
  scrollBy(0, Math.max(anchor, top - innerHeight + covered + 96) - covered);
}

export function highlight(sentences) {
  for (const sentence of all(".sentence.chosen")) sentence.classList.remove("chosen");
  for (const sentence of sentences) sentence.classList.add("chosen");
  drawThreads();
}

function focusOn(sentence) {
  sentence.tabIndex = -1;
  sentence.focus({ preventScroll: true });
}

function jump(control) {
  const targets = control.dataset.to.split(" ").flatMap((tag) => all(`#${tag}`));
  const origin = control.closest(".sentence");
  highlight(origin ? [origin, ...targets] : targets);
  targets.forEach((target) => reveal(target));
  if (origin) $(`[data-to=${origin.id}]`, targets[0]).focus({ preventScroll: true });
}

function locate({ dataset: { start, end } }) {
  const overlaps = ({ dataset }) =>
    Number(dataset.start) < Number(end) && Number(dataset.end) > Number(start);
  const sentences = all("#text-b .sentence").filter(overlaps);
  if (!sentences.length) return;
  highlight(sentences);
  reveal(sentences[0]);
  focusOn(sentences[0]);
}

function drawThreads() {
  const drawing = $("#threads");
  if (!drawing) return;
  const { top, width, height } = drawing.getBoundingClientRect();
  const level = (sentence) => sentence.getBoundingClientRect().top + 12 - top;
  const thread = (link) => {
    const ends = [link.closest(".sentence"), $(`#${link.dataset.to}`)];
    const [from, to] = ends.map(level);
    if (![from, to].some((y) => y >= 0 && y <= height)) return [];
    const path = document.createElementNS(drawing.namespaceURI, "path");
    path.setAttribute("d", `M0 ${from}C${width / 2} ${from} ${width / 2} ${to} ${width} ${to}`);
    path.classList.toggle("conflict", link.classList.contains("conflict"));
    path.classList.toggle(
      "chosen",
      ends.every((end) => end.classList.contains("chosen")),
    );
    return [path];
  };
  drawing.replaceChildren(...all("#text-a .jump").flatMap(thread));
}

defineView("case", {
  status: "opening",
  place: "#case",
  load: (view) => (signal) =>
    part("case", { id: view.id, question: questionOf(view), matched_by: view.matchedBy }, { signal }),
  shown(_, node) {
    const first = node && $("#text-a .jump", node);
    const starts = first
      ? [first.closest(".sentence"), $(`#${first.dataset.to}`)]
      : all("#text-b .answer").slice(0, 1);
    for (const sentence of starts) revealInPane(sentence);
  },
});

onAction("open", open);
onAction("jump", jump);
onAction("locate", locate);
on("scroll", ".text", drawThreads);
addEventListener("resize", drawThreads);
whenNew("view", drawThreads);
