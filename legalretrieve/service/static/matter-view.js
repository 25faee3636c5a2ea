// The Matter tab: her facts, issues, chosen cases, searches and conclusion, to read and to edit.

import { $, all, element, fromTemplate, on, onAction, shownDate, word } from "./dom.js";
import { draftOf, labelOf } from "./form.js";
import { caseOf, checkRoom, idOf } from "./matter.js";
import { showFailure } from "./messages.js";
import { defineView } from "./navigation.js";
import { search } from "./results.js";
import { edited, state } from "./state.js";

const EXCERPT = 120;

const excerpt = (text) => ([...text].length > EXCERPT ? `${[...text].slice(0, EXCERPT).join("")}…` : text);
const positionOf = (control) => Number(control.closest("[data-at]").dataset.at);

function rows(template, list, fill) {
  return list.flatMap((item, at) => {
    // An unticked case stays in sight if she has written on it.
    if (item === null || (item.dropped && "id" in item && !item.note)) return [];
    const row = fromTemplate(template);
    row.dataset.at = at;
    fill(row, item);
    return [row];
  });
}

function showIssueChoices() {
  for (const select of all("[data-case-issue]")) {
    const options = state.matter.issues.flatMap((text, at) =>
      text?.trim() ? [element("option", { value: at, textContent: excerpt(text) })] : [],
    );
    select.replaceChildren(select.firstElementChild, ...options);
    const { issue } = caseOf(idOf(select));
    select.value = state.matter.issues[issue]?.trim() ? issue : "";
    select.parentElement.hidden = !options.length;
  }
}

function showIssues() {
  $("#issues").replaceChildren(
    ...rows("issue-row", state.matter.issues, (row, text) => ($("textarea", row).value = text)),
  );
  showIssueChoices();
}

function fillCase(row, { id, name }) {
  Object.assign(row.dataset, { id: JSON.stringify(id), name });
  $(".name", row).textContent = name || id;
}

function fillSearch(row, { question: { query, like, filters = {} }, about, date, hits, dropped }) {
  const subject = like
    ? word("like", about ?? caseOf(like)?.name ?? like)
    : query
      ? excerpt(query)
      : word("listing");
  const labels = Object.keys(filters).map(labelOf).join(word("separator"));
  $("input", row).checked = !dropped;
  $(".name", row).textContent = subject;
  $(".footnote", row).textContent = [
    shownDate(date),
    word("seen", hits.length),
    labels && word("filtered", labels),
  ]
    .filter(Boolean)
    .join(" · ");
}

defineView("matter", {
  shown() {
    const { matter } = state;
    for (const field of all("[data-matter]")) field.value = matter[field.dataset.matter];
    $("#chosen").replaceChildren(...rows("chosen-row", matter.cases, fillCase));
    $("#searches").replaceChildren(...rows("search-row", matter.searches, fillSearch));
    showIssues();
  },
});

function onEdit(type, selector, change) {
  on(type, selector, (control) => {
    change(control);
    edited();
  });
}

onEdit("input", "[data-matter]", ({ dataset, value }) => (state.matter[dataset.matter] = value));
onEdit("input", "[data-issue-text]", (field) => {
  state.matter.issues[positionOf(field)] = field.value;
  showIssueChoices();
});
onEdit(
  "change",
  "[data-case-issue]",
  (select) => (caseOf(idOf(select)).issue = select.value ? Number(select.value) : null),
);
onEdit(
  "change",
  "[data-keep-search]",
  (box) => (state.matter.searches[positionOf(box)].dropped = !box.checked),
);
onEdit("click", "[data-action=remove-issue]", (button) => {
  state.matter.issues[positionOf(button)] = null;
  showIssues();
  $("[data-action=add-issue]").focus();
});
onAction("add-issue", () => {
  try {
    checkRoom("issues");
    state.matter.issues.push("");
    showIssues();
    $("#issues li:last-child textarea").focus();
  } catch (error) {
    showFailure(error);
  }
});
onAction("search-again", (button) => {
  const { question } = state.matter.searches[positionOf(button)];
  const { query, filters } = draftOf(question);
  search(question, question.query ? { query, filters } : { filters });
});
