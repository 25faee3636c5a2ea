// The search form. What it holds is a draft, kept for each search, so that Back and a failure lose no typing.

import { $, all, on, onAction, whenNew, word } from "./dom.js";
import { Failure } from "./messages.js";
import { edited, remember, state } from "./state.js";

const RANGE = "..";
const split = (text, separator) =>
  text
    .split(separator)
    .map((piece) => piece.trim())
    .filter(Boolean);
const listed = (value) => [value].flat();
const fieldNamed = (name) => $(`#search [data-filter][name="${CSS.escape(name)}"]`);
const draftKey = () => state.lastSearch.search ?? "start";

// How each kind of filter goes from a draft into a question, and back.
const KINDS = {
  range: {
    read: (ends) => (ends.some((end) => end.trim()) ? ends.map((end) => end.trim()).join(RANGE) : []),
    write: (value) => (Array.isArray(value) ? value.map((end) => String(end ?? "")) : value.split(RANGE)),
  },
  names: { read: (text) => split(text, /[;；]/), write: (value) => listed(value).join(word("separator")) },
  lines: { read: (text) => split(text, "\n"), write: (value) => listed(value).join("\n") },
  date: { read: (text) => text.trim(), write: String },
  choices: { read: (values) => values, write: listed },
  metadata: {
    read(text) {
      const pairs = new Map();
      for (const line of split(text, "\n")) {
        const [, key, wanted] = line.match(/^(.+?)\s*[=＝]\s*(.+)$/) ?? [];
        if (!key) throw new Failure(word("bad_metadata"), { field: "metadata" });
        pairs.set(key, [...(pairs.get(key) ?? []), wanted]);
      }
      return Object.fromEntries(pairs);
    },
    write: (pairs) =>
      Object.entries(pairs)
        .flatMap(([key, value]) => listed(value).map((one) => `${key}=${one}`))
        .join("\n"),
  },
};

// The boxes for choices come with the collection, and may not be there yet.
const kindOf = (name) => KINDS[fieldNamed(name)?.dataset.filter || "choices"];
const converted = (filters, way) =>
  Object.entries(filters).map(([name, value]) => [name, kindOf(name)[way](value)]);

export const draftOf = ({ query, filters = {} }) => ({
  query: query ?? "",
  filters: Object.fromEntries(converted(filters, "write")),
});

export function filtersOf({ filters }) {
  return Object.fromEntries(
    converted(filters, "read")
      .filter(([, value]) => Object.keys(value).length)
      .sort(),
  );
}

/** The draft that the form shows. It is stored only once it differs from the search's question. */
export function draft() {
  return state.drafts[draftKey()] ?? draftOf(state.matter.searches[draftKey()]?.question ?? {});
}

export function setDraft(changes) {
  state.drafts[draftKey()] = { ...draft(), ...changes };
  // Until the matter has facts, what she types is saved as its facts.
  if (state.matter.facts) remember();
  else edited();
}

export function labelOf(name) {
  const field = fieldNamed(name);
  return (
    (
      field?.closest("fieldset, [id$=-choices]")?.firstElementChild ?? field?.closest("label")?.firstChild
    )?.textContent.trim() ?? name
  );
}

function countFilters() {
  const used = Object.values(draft().filters).filter((value) => listed(value).some((text) => text.trim()));
  for (const count of all("#filter-count")) count.textContent = used.length || "";
}

export function showDraft() {
  const { query, filters } = draft();
  const set = (field, text) => field.value === text || (field.value = text);
  set($("[name=query]"), query);
  for (const field of all("#search [data-filter]")) {
    const value = filters[field.name];
    if (field.type === "checkbox") field.checked = value?.includes(field.value) ?? false;
    else set(field, (field.dataset.end ? value?.[field.dataset.end] : value) ?? "");
  }
  countFilters();
}

function typedInto({ name, type, dataset, value }) {
  const fields = all(`#search [name=${name}]`);
  if (type === "checkbox") return fields.filter((box) => box.checked).map((box) => box.value);
  return dataset.end ? fields.map((end) => end.value) : value;
}

on("input", "[name=query]", ({ value }) => setDraft({ query: value }));
on("input", "#search [data-filter]", (field) => {
  setDraft({ filters: { ...draft().filters, [field.name]: typedInto(field) } });
  for (const invalid of all("[aria-invalid]")) invalid.ariaInvalid = null;
  countFilters();
});
on(
  "keydown",
  "#search",
  (form, { key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && $(".primary", form).click(),
);
onAction("clear", () => {
  setDraft({ filters: {} });
  showDraft();
});

// A mistake in a filter leads to its field, which the message then calls by its label.
whenNew("failure", ({ code, field: name, message }) => {
  const field = name && fieldNamed(name);
  if (!field) return;
  const label = word("quoted", labelOf(name));
  // The form has a box for each end of a range, where the service's advice is to write 6..12.
  $("#error").textContent =
    code === "not_a_range"
      ? word("not_a_number", label)
      : message.replace(`filter ${name}`, `filter ${label}`);
  for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details"))
    fold.open = true;
  field.ariaInvalid = "true";
  field.focus();
});
