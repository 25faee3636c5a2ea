// The service writes all markup, with case text escaped. This file only sends questions and places answers.

const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const word = (key) => document.body.dataset[key];
const language = () => document.documentElement.lang;
const value = (name) => $("#search").elements[name]?.value.trim() ?? "";
const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
const idOf = (element) => JSON.parse(element.closest("[data-id]").dataset.id);
const ticks = () => all(".hit input[type=checkbox]");
const tickedIds = () => ticks().filter((box) => box.checked).map(idOf);

// The question behind the hits on screen, which later edits to the form must not change.
let shown = null;
let searches = 0;
let tasks = 0;

class Hint extends Error {}

// ---- Talking to the service

async function send(path, options) {
  try {
    return await fetch(path, options);
  } catch {
    throw new Error(word("offline"));
  }
}

async function post(path, body) {
  for (;;) {
    const token = sessionStorage.getItem("token");
    const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await send(path, { method: "POST", headers, body: JSON.stringify(body) });
    if (response.ok) return response;
    if (response.status === 401 && (await askForToken(token !== null))) continue;
    const failure = await response.json().catch(() => ({ error: `HTTP ${response.status}` }));
    throw new Error(failure.error);
  }
}

const part = async (name, body) => (await post(`page/${name}`, { ...body, language: language() })).text();

function askForToken(wrong) {
  const dialog = $("#token");
  const input = dialog.querySelector("input");
  $("#token-wrong").hidden = !wrong;
  input.value = dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    const closed = () => {
      if (dialog.returnValue) sessionStorage.setItem("token", input.value.trim());
      resolve(Boolean(dialog.returnValue));
    };
    dialog.addEventListener("close", closed, { once: true });
  });
}

async function attempt(task, status = "working") {
  $("#error").textContent = "";
  $("#status").textContent = word(status);
  $("#results").ariaBusy = "true";
  tasks++;
  try {
    await task();
  } catch (error) {
    $("#case").close();
    $("#error").textContent = error instanceof Hint ? error.message : `${word("failed")} ${error.message}`;
  } finally {
    if (--tasks === 0) {
      $("#status").textContent = "";
      $("#results").ariaBusy = "false";
    }
  }
}

// ---- Searching

function metadata(text) {
  const pairs = new Map();
  for (const line of lines(text)) {
    const [, key, wanted] = line.match(/^(.+?)\s*[=＝]\s*(.+)$/) ?? [];
    if (!key) throw new Hint(word("bad_metadata"));
    pairs.set(key, [...(pairs.get(key) ?? []), wanted]);
  }
  return Object.fromEntries(pairs);
}

const usedFilters = () => all("[data-filter]").filter((field) => field.value.trim());

function filters() {
  const read = ({ name, value: text, tagName }) =>
    name === "metadata" ? metadata(text) : tagName === "TEXTAREA" ? lines(text) : text;
  return Object.fromEntries(usedFilters().map((field) => [field.name, read(field)]));
}

async function show(question) {
  const turn = ++searches;
  try {
    const markup = await part("results", { ...question, by_authority: value("order") === "authority" });
    if (turn !== searches) return;
    $("#results").innerHTML = markup;
    shown = question;
    $("#found").focus({ preventScroll: true });
    $("main").scrollIntoView();
  } catch (error) {
    if (turn !== searches) return;
    // Hits of an earlier question could be taken for the answer to this one.
    $("#results").replaceChildren();
    shown = null;
    throw error;
  }
}

async function showAgain(ticked = tickedIds()) {
  if (!shown) return;
  await show(shown);
  for (const box of ticks()) box.checked = ticked.includes(idOf(box));
}

function search(subject) {
  return attempt(() => {
    if (subject.query === null && !usedFilters().length) throw new Hint(word("blank"));
    return show({ ...subject, k: Number(value("k")), court: value("own_court") || null, filters: filters() });
  }, "searching");
}

async function countOutcomes() {
  const place = $("#outcomes");
  // A later search replaces the place too, so a late answer is never seen under other hits.
  place.innerHTML = await part("outcomes", shown);
  place.querySelector("h2").focus();
}

function keepCause(cause) {
  $("#search").elements.cause.value = cause;
  $("#filters").open = true;
  countFilters();
  return show({ ...shown, filters: { ...shown.filters, cause } });
}

async function readFile(file) {
  if (file.size > Number(document.body.dataset.maxUpload)) throw new Hint(word("too_large"));
  const address = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  const data = address.split(";base64,")[1] ?? "";
  const { text, notices } = await (await post("v1/read", { name: file.name, data })).json();
  $("#search").elements.query.value = text;
  const paragraph = (textContent) => Object.assign(document.createElement("p"), { className: "notice", textContent });
  $("#file-notices").replaceChildren(...notices.map(paragraph));
}

async function download({ format, name }) {
  const ids = tickedIds();
  if (!ids.length) throw new Hint(word("tick_first"));
  const options = { format, ids, language: language(), searcher: value("searcher"), issues: lines(value("issues")) };
  const href = URL.createObjectURL(await (await post("v1/report", { ...shown, ...options })).blob());
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// ---- Two cases side by side

async function openCase(id, matchedBy) {
  const dialog = $("#case");
  dialog.innerHTML = await part("case", { ...shown, id, matched_by: matchedBy });
  if (dialog.open) dialog.querySelector("[autofocus]").focus();
  else dialog.showModal();
  dialog.scrollTop = 0;
  const first = $("#text-a .jump");
  if (first) [first.closest(".key"), document.getElementById(first.dataset.to)].forEach(reveal);
  drawThreads();
}

function reveal(sentence) {
  const pane = sentence.closest(".text");
  const [inner, outer] = [sentence, pane].map((element) => element.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 4;
}

function jump(control) {
  const targets = control.dataset.to.split(" ").map((tag) => document.getElementById(tag));
  const origin = control.closest(".key");
  for (const sentence of all(".key.chosen")) sentence.classList.remove("chosen");
  for (const sentence of [...targets, origin]) sentence?.classList.add("chosen");
  targets.forEach(reveal);
  if (origin) targets[0].querySelector(`[data-to="${origin.id}"]`).focus();
  drawThreads();
}

function drawThreads() {
  const drawing = $("#threads");
  if (!drawing) return;
  const { top, width } = drawing.getBoundingClientRect();
  const middle = (sentence) => {
    const box = sentence.getBoundingClientRect();
    return box.top + box.height / 2 - top;
  };
  const thread = (link) => {
    const ends = [link.closest(".key"), document.getElementById(link.dataset.to)];
    const [from, to] = ends.map(middle);
    const path = document.createElementNS(drawing.namespaceURI, "path");
    path.setAttribute("d", `M0 ${from}C${width / 2} ${from} ${width / 2} ${to} ${width} ${to}`);
    path.classList.toggle("conflict", link.classList.contains("conflict"));
    path.classList.toggle("chosen", ends.every((end) => end.classList.contains("chosen")));
    return path;
  };
  drawing.replaceChildren(...all("#text-a .jump").map(thread));
}

// ---- The page as a whole

async function loadCollection() {
  $("#collection").innerHTML = await part("collection", {});
}

function countFilters() {
  const summary = $("#filters summary");
  if (summary) summary.dataset.count = usedFilters().length || "";
}

// In place, so that nothing typed or ticked is lost, and none of it need be stored.
async function switchLanguage(code) {
  const page = new DOMParser().parseFromString(await (await send(`?lang=${code}`)).text(), "text/html");
  const [typed, ticked, unfolded] = [new FormData($("#search")), tickedIds(), all("#search details[open]")];
  page.querySelector("#file-notices").replaceChildren(...$("#file-notices").children);
  [document.title, document.documentElement.lang] = [page.title, code];
  document.body.replaceWith(page.body);
  history.replaceState(null, "", `?lang=${code}`);
  for (const [name, text] of typed) $("#search").elements[name].value = text;
  for (const { id } of unfolded) document.getElementById(id).open = true;
  countFilters();
  await loadCollection();
  await showAgain(ticked);
  $("#language").focus();
}

const actions = {
  cause: (button) => attempt(() => keepCause(button.dataset.cause), "searching"),
  choose: () => $("#file").click(),
  clear: () => {
    for (const field of usedFilters()) field.value = "";
    countFilters();
  },
  close: () => $("#case").close(),
  export: (button) => attempt(() => download(button.dataset)),
  jump,
  language: (button) => attempt(() => switchLanguage(button.lang)),
  like: (button) => search({ like: idOf(button) }),
  outcomes: () => attempt(countOutcomes),
  open: (button) => attempt(() => openCase(idOf(button), button.closest(".hit")?.dataset.matchedBy)),
};

addEventListener("click", ({ target }) => {
  const control = target.closest("[data-action]");
  if (control) actions[control.dataset.action](control);
});

addEventListener("submit", (event) => {
  if (event.target.id !== "search") return;
  event.preventDefault();
  search({ query: value("query") || null });
});

addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target.form?.id === "search") target.form.requestSubmit();
});

addEventListener("input", ({ target }) => {
  if (target.name === "own_court" && target.value) target.form.elements.order.value = "authority";
  countFilters();
});

addEventListener("change", ({ target }) => {
  if (target.id === "tick-all") for (const box of ticks()) box.checked = target.checked;
  if (target.name === "order") attempt(showAgain, "searching");
  if (target.id === "file" && target.files.length) {
    const [file] = target.files;
    target.value = "";
    attempt(() => readFile(file));
  }
});

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());

addEventListener("drop", (event) => {
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  attempt(() => readFile(file));
});

addEventListener("scroll", ({ target }) => target.matches?.(".text") && drawThreads(), true);
addEventListener("resize", drawThreads);

attempt(loadCollection);
