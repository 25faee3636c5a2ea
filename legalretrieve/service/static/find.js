// Finding words within the judgment on show. Case, spacing, line breaks and the width of a character do not matter.

import { $, all, on, onAction, whenNew, word } from "./dom.js";
import { highlight, reveal } from "./reading.js";

const MAX_MATCHES = 5000;

let matches = [];
let at = 0;

const folded = (character) =>
  character
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\u00ad]/g, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');

const foldedPanes = new WeakMap();

/** The pane's folded text, and for each unit of it the node and offsets that it came from. */
function searchable(pane) {
  if (!foldedPanes.has(pane)) {
    const [pieces, sources] = [[], []];
    for (const node of all(".quoted", pane).flatMap((span) => [...span.childNodes])) {
      let start = 0;
      for (const character of node.data) {
        const piece = folded(character);
        pieces.push(piece);
        sources.push(...Array(piece.length).fill([node, start, start + character.length]));
        start += character.length;
      }
    }
    foldedPanes.set(pane, { text: pieces.join(""), sources });
  }
  return foldedPanes.get(pane);
}

function rangesOf(typed) {
  const wanted = [...typed].map(folded).join("");
  if (!wanted) return [];
  const { text, sources } = searchable($("#text-b"));
  const ranges = [];
  for (
    let start = text.indexOf(wanted);
    start >= 0 && ranges.length < MAX_MATCHES;
    start = text.indexOf(wanted, start + wanted.length)
  ) {
    const [first, last] = [sources[start], sources[start + wanted.length - 1]];
    const range = new Range();
    range.setStart(first[0], first[1]);
    range.setEnd(last[0], last[2]);
    ranges.push(range);
  }
  return ranges;
}

function paint() {
  const { words, count } = $("#find").elements;
  const total = matches.length === MAX_MATCHES ? `${MAX_MATCHES}+` : matches.length;
  count.value = !words.value.trim() ? "" : matches.length ? word("matches", at + 1, total) : word("no_match");
  CSS.highlights.set("found", new Highlight(...matches));
  CSS.highlights.set("current", new Highlight(...matches.slice(at, at + 1)));
}

function show(step) {
  at = matches.length ? (at + step + matches.length) % matches.length : 0;
  paint();
  if (!matches.length) return;
  const holder = matches[at].startContainer.parentElement;
  const sentence = holder.closest(".sentence");
  // That shows who says it.
  highlight(sentence ? [sentence] : []);
  reveal(holder, matches[at]);
}

function find() {
  [matches, at] = [rangesOf($("#find input").value), 0];
}

on("input", "#find input", () => {
  find();
  show(0);
});
on("keydown", "#find input", (_, event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  show(event.shiftKey ? -1 : 1);
});
on("submit", "#find", (_, event) => event.preventDefault());
onAction("find", ({ dataset }) => show(Number(dataset.step)));
whenNew("view", () => {
  if (!$("#find")) return;
  find();
  paint();
});
