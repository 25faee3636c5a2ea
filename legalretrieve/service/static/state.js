// All that the page remembers. It lies in the tab's session storage, so it outlives a reload and not the tab.

import { announce, word } from "./dom.js";
import { Failure, showFailure } from "./messages.js";

const KEY = "legalretrieve";
const WRITE_AFTER_MS = 250;

// Lists only grow, because history entries and chosen cases hold positions in them. An issue that is deleted
// becomes null, and a search or case that is unticked is marked `dropped`, so that ticking it restores its note.
const blankMatter = () => ({
  name: "",
  facts: "",
  issues: [],
  searcher: "",
  court: null,
  conclusion: "",
  searches: [],
  cases: [],
});

export const newKey = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

const blankWork = () => ({
  matter: blankMatter(),
  key: newKey(), // tells this matter's history entries from those of one that was closed
  kept: null, // the name and date of its copy in this browser
  unsaved: false,
  wasSaved: false,
  annexes: false,
  typedCourt: "",
  order: "",
  lastSearch: { name: "search" }, // the view to which the Search tab leads
  drafts: {}, // what the form holds, by the position of the search on show
  places: {}, // how far each view was scrolled and unfolded
});

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export const state = { token: null, language: null, ...blankWork(), ...stored() };

let timer;

export function writeNow() {
  clearTimeout(timer);
  try {
    sessionStorage.setItem(KEY, JSON.stringify(state));
  } catch {
    if (state.unsaved) showFailure(new Failure(word("tab_full")));
  }
}

export function remember(values = {}) {
  Object.assign(state, values);
  clearTimeout(timer);
  timer = setTimeout(writeNow, WRITE_AFTER_MS);
}

/** Call it after changing the matter. */
export function edited() {
  remember({ unsaved: true });
  announce("edit");
}

export function replaceWork(values) {
  remember({ ...blankWork(), ...values });
  writeNow();
  announce("matter");
}
