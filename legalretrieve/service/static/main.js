// Starts the page, and changes its language. Each module below attaches its own listeners.

import "./files.js";
import "./find.js";
import "./matter-view.js";
import "./suggestions.js";
import { $, all, announce, onAction } from "./dom.js";
import { attempt } from "./messages.js";
import { carryOver, refresh, resume } from "./navigation.js";
import { checked, exchange } from "./service.js";
import { remember } from "./state.js";

// In place: a reload would interrupt what is under way, and would make the browser warn of unsaved work.
async function switchLanguage(code, signal) {
  const shell = await checked(await exchange(`?lang=${code}`, {}, { signal }));
  const page = new DOMParser().parseFromString(await shell.text(), "text/html");
  const unfolded = all("#search > details[open], #filters > details[open]");
  carryOver(() => {
    [document.title, document.documentElement.lang] = [page.title, code];
    document.body.replaceWith(page.body);
    for (const { id } of unfolded) $(`#${id}`).open = true;
    remember({ language: code });
    announce("page");
  });
  $("#language").focus({ preventScroll: true });
  refresh();
}

onAction("language", ({ lang }) => attempt("working", ({ signal }) => switchLanguage(lang, signal)));

resume();
announce("page");
