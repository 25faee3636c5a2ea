// The matter: recording searches, choosing cases wherever they are named, and the form that it has in a file.

import { $, all, limit, on, whenNew, word } from "./dom.js";
import { draft } from "./form.js";
import { Failure, showFailure } from "./messages.js";
import { currentView } from "./navigation.js";
import { edited, state } from "./state.js";

const kept = (list) => list.filter((item) => !item.dropped);
const isToday = (iso) => new Date(iso).toDateString() === new Date().toDateString();

export const idOf = (element) => JSON.parse(element.closest("[data-id]").dataset.id);
export const caseOf = (id) => state.matter.cases.find((one) => one.id === id);
export const isChosen = (id) => caseOf(id)?.dropped === false;
export const chosenCases = () => kept(state.matter.cases);

export function checkRoom(list) {
  const items = state.matter[list].filter((item) => item !== null);
  if (kept(items).length >= limit(list)) throw new Failure(word(`too_many_${list}`, limit(list)));
}

/** Returns the search's position. The same question on the same day is the same search. */
export function recordSearch(question, about) {
  const { searches } = state.matter;
  const identity = ({ k, court, ...rest }) => JSON.stringify(rest);
  const at = searches.findIndex((one) => identity(one.question) === identity(question) && isToday(one.date));
  const search = {
    hits: [],
    ...searches[at],
    question,
    about,
    date: new Date().toISOString(),
    dropped: false,
  };
  searches[at < 0 ? searches.length : at] = search;
  edited();
  return searches.indexOf(search);
}

export function recordHits(search, ids) {
  const unseen = ids.filter((id) => !search.hits.includes(id));
  search.hits = [...search.hits, ...unseen].slice(0, limit("hits"));
  if (unseen.length) edited();
}

function choose(element, wanted) {
  const id = idOf(element);
  if (wanted === isChosen(id)) return;
  if (wanted) checkRoom("cases");
  const name = element.closest("[data-id]").dataset.name.slice(0, limit("name"));
  if (!caseOf(id))
    state.matter.cases.push({ id, name, note: "", issue: null, search: currentView().search ?? null });
  caseOf(id).dropped = !wanted;
}

function editing(change) {
  return (element) => {
    try {
      change(element);
    } catch (error) {
      showFailure(error);
    }
    edited();
  };
}

export function showChoices() {
  for (const box of all(".choose")) box.checked = isChosen(idOf(box));
  for (const field of all("[data-note]"))
    if (field !== document.activeElement) field.value = caseOf(idOf(field))?.note ?? "";
  const [everyHit, hits] = [$("#choose-all"), all(".hit > header .choose")];
  if (everyHit) everyHit.checked = hits.every((box) => box.checked);
  $("#chosen-count").textContent = chosenCases().length || "";
}

/** As `legalretrieve report` reads it. Facts that were typed, and not yet searched with, are not left behind. */
export function matterFile() {
  const { issues, searches, cases, facts, ...rest } = state.matter;
  const positions = (list, isKept) => list.flatMap((item, at) => (isKept(item) ? [at] : []));
  const [issuesKept, searchesKept] = [
    positions(issues, (text) => text?.trim()),
    positions(searches, (one) => !one.dropped),
  ];
  const typed = draft().query;
  const moved = (list, at) => (list.includes(at) ? list.indexOf(at) : null);
  return {
    legalretrieve_matter: 1,
    ...rest,
    facts: facts || (searches.some(({ question }) => question.query === typed.trim()) ? "" : typed),
    issues: issuesKept.map((at) => issues[at]),
    searches: kept(searches).map(({ question, date, hits }) => ({ question, date, hits })),
    cases: kept(cases).map(({ id, name, note, issue, search }) => ({
      id,
      name,
      note,
      issue: moved(issuesKept, issue),
      search: moved(searchesKept, search),
    })),
  };
}

export function matterFrom({ legalretrieve_matter, ...file }) {
  return { ...file, cases: file.cases.map((one) => ({ ...one, dropped: false })) };
}

on(
  "change",
  ".choose",
  editing((box) => choose(box, box.checked)),
);
on(
  "change",
  "#choose-all",
  editing(({ checked }) => all(".hit > header").forEach((hit) => choose(hit, checked))),
);
on(
  "input",
  "[data-note]",
  editing((field) => {
    choose(field, true);
    caseOf(idOf(field)).note = field.value;
  }),
);
whenNew("edit", showChoices);
whenNew("view", showChoices);
