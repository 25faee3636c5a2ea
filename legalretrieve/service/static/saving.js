// The ways in which a matter outlives the tab: a file, this browser's storage, and the report.

import {
  $,
  confirmed,
  download,
  fromTemplate,
  language,
  on,
  onAction,
  shownDate,
  whenNew,
  word,
} from "./dom.js";
import { chosenCases, matterFile, matterFrom } from "./matter.js";
import { attempt, Failure, showFailure } from "./messages.js";
import { go } from "./navigation.js";
import { post, postForJson, SECONDS } from "./service.js";
import { newKey, remember, replaceWork, state } from "./state.js";

const PREFIX = "legalretrieve matter ";

const nameOf = (matter) => matter.name.trim() || word("untitled");

function hasUnsavedWork() {
  const { legalretrieve_matter, court, ...own } = matterFile();
  return state.unsaved && Object.values(own).some((value) => value.length);
}

/** The matters saved in this browser, newest first. */
function keptMatters() {
  try {
    const names = Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
    return names
      .map((name) => ({ name, ...JSON.parse(localStorage[name]) }))
      .sort((a, b) => b.date.localeCompare(a.date));
  } catch {
    return [];
  }
}

const keptOf = (control) => keptMatters().find(({ name }) => name === control.closest("li").dataset.name);

function showSaved() {
  $("#saved").textContent = hasUnsavedWork() ? word("unsaved") : state.wasSaved ? word("saved") : "";
}

function show() {
  showSaved();
  $("#annexes").checked = state.annexes;
  $("#kept").replaceChildren(
    ...keptMatters().map(({ name, date, matter }) => {
      const row = fromTemplate("kept-row");
      row.dataset.name = name;
      $(".name", row).textContent = nameOf(matter);
      $(".footnote", row).textContent = shownDate(date);
      return row;
    }),
  );
}

function saved(values) {
  remember({ unsaved: false, wasSaved: true, ...values });
  show();
}

function saveFile() {
  download(
    new Blob([JSON.stringify(matterFile(), null, 1)], { type: "application/json" }),
    `${nameOf(state.matter)}.json`,
  );
  saved();
}

function saveHere() {
  // If another tab has saved this matter since, its copy is left as it is.
  const isOurs = keptMatters().some(
    ({ name, date }) => name === state.kept?.name && date === state.kept.date,
  );
  const kept = { name: isOurs ? state.kept.name : PREFIX + newKey(), date: new Date().toISOString() };
  try {
    localStorage.setItem(kept.name, JSON.stringify({ date: kept.date, matter: matterFile() }));
    saved({ kept });
  } catch {
    showFailure(new Failure(word("browser_full")));
  }
}

const mayLeave = async () => !hasUnsavedWork() || confirmed(word("discard_text"), word("discard"));

async function open(file, kept = null) {
  if (!(await mayLeave())) return;
  const drafts = { start: { query: file.facts, filters: {} } };
  const order = file.court ? "authority" : "";
  replaceWork({
    matter: matterFrom(file),
    typedCourt: file.court ?? "",
    order,
    drafts,
    kept,
    wasSaved: true,
  });
  go({ name: "matter" });
}

export async function openMatterFile(file) {
  let clean;
  await attempt("opening", async ({ signal }) => {
    const refusal = (detail) => new Failure(word("not_a_matter", file.name), { detail });
    const matter = await file
      .text()
      .then(JSON.parse)
      .catch(() => Promise.reject(refusal()));
    clean = await postForJson("v1/matter", { matter }, { signal }).catch((error) => {
      throw error.status === 422 ? refusal(error.detail || error.message) : error;
    });
  });
  if (clean) open(clean);
}

function exportReport({ dataset: { format } }) {
  attempt("working", async ({ signal }) => {
    if (!chosenCases().length) throw new Failure(word("tick_first"));
    const body = { matter: matterFile(), format, language: language(), annexes: state.annexes };
    const name = [state.matter.name.trim(), word("report")].filter(Boolean).join(" - ");
    download(await post("v1/report", body, { signal, seconds: SECONDS.long }), `${name}.${format}`);
  });
}

onAction("export", exportReport);
onAction("save-file", saveFile);
onAction("save-here", saveHere);
onAction("open-kept", (button) => {
  const kept = keptOf(button);
  if (kept) open(kept.matter, { name: kept.name, date: kept.date });
});
onAction("delete-kept", async (button) => {
  const kept = keptOf(button);
  if (!kept || !(await confirmed(word("delete_text", nameOf(kept.matter)), word("delete")))) return;
  localStorage.removeItem(kept.name);
  if (kept.name === state.kept?.name) remember({ kept: null, unsaved: true });
  show();
});
onAction("new-matter", async () => {
  if (!(await mayLeave())) return;
  replaceWork({});
  go({ name: "search" });
});
on("change", "#annexes", ({ checked }) => remember({ annexes: checked }));
addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());
addEventListener("storage", show);
whenNew("view", show);
whenNew("edit", showSaved);
