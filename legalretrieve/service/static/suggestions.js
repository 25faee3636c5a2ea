// Lists of the collection's values, under the field in which she types.

import { $, all, element, on } from "./dom.js";
import { messageOf } from "./messages.js";
import { part } from "./service.js";

const PAUSE_MS = 150;
const FIELDS = "[data-suggest]";
// A filter may hold several values. The list is for the last.
const LAST_VALUE = /[^;；]*$/;

let request = null;

const listOf = (field) => $(`#${field.getAttribute("aria-controls")}`);

function close(field) {
  request?.abort();
  listOf(field).hidden = true;
  field.ariaExpanded = "false";
  field.removeAttribute("aria-activedescendant");
}

async function open(field) {
  request?.abort();
  const { signal } = (request = new AbortController());
  field.removeAttribute("aria-activedescendant");
  for (const option of all("[aria-selected]", listOf(field))) option.ariaSelected = null;
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  const typed = field.value.match(LAST_VALUE)[0].trim();
  const options = await part(
    "values",
    { name: field.name, field: field.dataset.suggest, typed },
    { signal },
  ).catch((error) => element("div", { role: "option", ariaDisabled: "true", textContent: messageOf(error) }));
  if (signal.aborted || field !== document.activeElement) return;
  listOf(field).replaceChildren(options);
  listOf(field).hidden = false;
  listOf(field).scrollIntoView({ block: "nearest" });
  field.ariaExpanded = "true";
}

function pick(field, option) {
  field.value = field.value.replace(LAST_VALUE, () => option.dataset.value);
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type));
  close(field);
}

function move(field, step) {
  const options = all("[data-value]", listOf(field));
  const at = options.findIndex((option) => option.ariaSelected);
  const next = options.at((at < 0 && step < 0 ? -1 : at + step) % options.length);
  for (const option of options) option.ariaSelected = option === next ? "true" : null;
  if (!next) return;
  field.setAttribute("aria-activedescendant", next.id);
  next.scrollIntoView({ block: "nearest" });
}

on("input", FIELDS, open);
on("click", FIELDS, open);
on("focusout", FIELDS, close);
on("submit", "#search", () => all(FIELDS).forEach(close));
on("keydown", FIELDS, (field, event) => {
  const isOpen = field.ariaExpanded === "true";
  const active = isOpen && $("[aria-selected]", listOf(field));
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (step) isOpen ? move(field, step) : open(field);
  else if (event.key === "Enter" && active) pick(field, active);
  else if (event.key === "Escape" && isOpen) close(field);
  else return;
  event.preventDefault();
});
// A press on the list must not take the focus from its field, which would close it.
on("mousedown", ".suggestions", (_, event) => event.preventDefault());
on("click", ".suggestions [data-value]", (option) => pick($(FIELDS, option.closest(".suggesting")), option));
