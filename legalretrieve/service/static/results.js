// Searching, and the list of hits. Hits come first; their explanations and outcomes are fetched after them.

import { courtChecked } from "./court.js";
import { $, all, element, fillSlots, on, onAction, word } from "./dom.js";
import { draft, draftOf, filtersOf, showDraft } from "./form.js";
import { checkRoom, idOf, recordHits, recordSearch, showChoices } from "./matter.js";
import { Failure, messageOf, showFailure } from "./messages.js";
import { currentView, defineView, forgetViews, go, refresh } from "./navigation.js";
import { part } from "./service.js";
import { edited, remember, state } from "./state.js";

// A view of hits is { name, search, offset }. Until its first answer it has a `question` in place of `search`.
const searchOf = (view) => state.matter.searches[view.search];
const isListed = (view) => "search" in view || "question" in view;

function request(view) {
  const question = { ...(view.question ?? searchOf(view).question), court: state.matter.court };
  return { ...question, offset: view.offset, by_authority: state.order === "authority" };
}

/** `changes` are made to the form's draft once the search has succeeded. */
export function search(question, changes = {}) {
  try {
    checkRoom("searches");
    const k = searchOf(state.lastSearch)?.question.k ?? 10;
    go({ name: "search", question: { ...question, k: question.k ?? k }, changes, offset: 0 });
  } catch (error) {
    showFailure(error);
  }
}

function searchWithDraft(subject) {
  try {
    const filters = filtersOf(draft());
    if (!subject.query && !subject.like && !Object.keys(filters).length) throw new Failure(word("blank"));
    search({ ...subject, filters });
  } catch (error) {
    showFailure(error);
  }
}

function narrow(changes) {
  const { query, like, filters } = searchOf(currentView()).question;
  const kept = Object.fromEntries(
    Object.entries({ ...filters, ...changes }).filter(([, value]) => value !== null),
  );
  const narrowed = draftOf({ filters: kept });
  if (query || like || Object.keys(kept).length) {
    search({ query, like, filters: filtersOf(narrowed) }, { filters: narrowed.filters });
  } else go({ name: "search" });
}

function arrive(view, node) {
  if (view.question) {
    const { question, changes } = view;
    const typed = { ...draft(), ...changes };
    // The form goes on to the new search as it stands. The one that it leaves keeps its own question.
    if (searchOf(state.lastSearch)?.question.query) delete state.drafts[state.lastSearch.search];
    delete view.question;
    delete view.changes;
    view.search = recordSearch(question, $("[data-like]", node)?.dataset.like);
    state.drafts[view.search] = typed;
    if (node.dataset.against && !$(".hit:not([data-matched-by=similarity])", node))
      state.matter.facts ||= question.query ?? "";
  }
  if (node) {
    searchOf(view).question.court = state.matter.court;
    recordHits(searchOf(view), JSON.parse(node.dataset.hits));
  }
  remember({ lastSearch: view });
}

async function explain(view, node) {
  if (!("unexplained" in node.dataset)) return;
  delete node.dataset.unexplained;
  const notice = $("#unexplained", node);
  notice.hidden = true;
  node.ariaBusy = "true";
  try {
    fillSlots(await part("results", { ...request(view), explain: true }), node);
  } catch {
    node.dataset.unexplained = "";
    notice.hidden = false;
  } finally {
    node.ariaBusy = "false";
  }
}

async function countOutcomes(fold) {
  const place = fold.lastElementChild;
  if (!fold.open || fold.dataset.asked) return;
  fold.dataset.asked = "true";
  place.replaceChildren(element("p", { textContent: word("working") }));
  try {
    place.replaceChildren(await part("outcomes", searchOf(state.lastSearch).question));
    const said = all(":scope > .notice", fold.parentElement).map(({ textContent }) => textContent);
    for (const notice of all(".notice", place)) if (said.includes(notice.textContent)) notice.remove();
    showChoices();
  } catch (error) {
    delete fold.dataset.asked;
    place.replaceChildren(element("p", { className: "notice", textContent: messageOf(error) }));
  }
}

defineView("search", {
  status: "searching",
  place: "#results",
  load: (view) =>
    isListed(view) &&
    (async (signal) => {
      await courtChecked();
      return part("results", { ...request(view), explain: false }, { signal });
    }),
  arrive,
  shown(view, node) {
    $("#welcome").hidden = isListed(view);
    showDraft();
    if (node) explain(view, node);
  },
});

on("submit", "#search", (_, event) => {
  event.preventDefault();
  searchWithDraft({ query: draft().query.trim() || undefined });
});
on("toggle", "#outcomes", countOutcomes);
on("change", "#order", async ({ value }) => {
  remember({ order: value });
  await refresh();
  $("#order")?.focus();
});
on("change", "#page-size", async ({ value }) => {
  searchOf(currentView()).question.k = Number(value);
  edited();
  forgetViews();
  await go({ ...currentView(), offset: 0 }, { replace: true });
  $("#page-size")?.focus();
});
onAction("like", (button) => searchWithDraft({ like: idOf(button) }));
onAction("narrow", ({ dataset }) => narrow(JSON.parse(dataset.filters)));
onAction("page", ({ dataset }) => go({ ...currentView(), offset: Number(dataset.offset) }));
onAction("explain", (button) => explain(currentView(), button.closest(".results")));
