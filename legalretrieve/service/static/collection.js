// The collection: what it holds, adding files to it and removing a case from it.

import { $, confirmed, element, fillSlots, onAction, whenNew, word } from "./dom.js";
import { showDraft } from "./form.js";
import { idOf } from "./matter.js";
import { attempt, Failure, messageOf, showFailure } from "./messages.js";
import { currentView, defineView, forgetViews } from "./navigation.js";
import { askForToken, encoded, part, post, postForJson, SECONDS } from "./service.js";

// Small batches show progress, and leave the service free for searches in between.
const BATCH = { files: 10, bytes: 4 << 20 };
// Hidden entries and Office's lock files, which come along with a folder.
const CLUTTER = /(^|\/)(\.|~\$|__MACOSX|Thumbs\.db$|desktop\.ini$)/i;

let loading = null;
let isStale = false;
let job = null; // the files that are being added, or were last

async function load() {
  loading?.abort();
  isStale = false;
  const { signal } = (loading = new AbortController());
  try {
    const markup = await part("collection", {}, { signal });
    if (signal.aborted) return;
    for (const place of [".masthead", "#search", "#welcome", "#collection"]) fillSlots(markup, $(place));
    showDraft();
  } catch (error) {
    if (signal.aborted) return;
    // Without a token, asking again at every view would only bring up the prompt.
    isStale = error.status !== 401;
    showFailure(error, () => attempt("working", load));
  }
}

function showJob() {
  $("#adding").hidden = !job;
  if (!job) return;
  const { done, total, counts, notes, isRunning } = job;
  $("#adding-status").textContent =
    `${word("adding", done, total)} ${word("added", ...Object.values(counts))}`;
  Object.assign($("#adding progress"), { max: total, value: done, hidden: !isRunning });
  $("#adding button").hidden = !isRunning;
  const list = $("#adding-notes");
  list.append(...notes.slice(list.children.length).map((note) => element("li", note)));
}

function skip(textContent) {
  job.notes.push({ textContent, className: "flag" });
}

function nextBatch(queue) {
  const batch = [queue.shift()];
  const size = () => batch.reduce((sum, file) => sum + file.size, queue[0].size);
  while (queue.length && batch.length < BATCH.files && size() <= BATCH.bytes) batch.push(queue.shift());
  return batch;
}

async function send(batch) {
  const files = [];
  for (const file of batch) {
    try {
      files.push(await encoded(file));
    } catch (error) {
      job.counts.skipped++;
      skip(messageOf(error));
    }
  }
  try {
    const answer = await postForJson("v1/add", { files }, { seconds: SECONDS.long });
    for (const name in job.counts) job.counts[name] += answer[name];
    answer.errors.forEach(skip);
    job.notes.push(...answer.notices.map((textContent) => ({ textContent, className: "notice" })));
  } catch (error) {
    // The same would befall the rest, unless it was these files that were refused.
    const lost = [413, 422].includes(error.status) ? files : [...files, ...job.queue.splice(0)];
    job.counts.skipped += lost.length;
    for (const { name } of lost) skip(word("not_sent", name, messageOf(error)));
  }
}

export async function addFiles(chosen) {
  if (!$("#new-files")) return showFailure(new Failure(word("status_403")));
  const files = chosen.filter((file) => !CLUTTER.test(file.webkitRelativePath));
  if (!job?.isRunning) {
    job = {
      queue: [],
      done: 0,
      total: 0,
      notes: [],
      counts: { added: 0, replaced: 0, unchanged: 0, skipped: 0 },
    };
    $("#adding-notes").replaceChildren();
  }
  job.queue.push(...files);
  job.total += files.length;
  if (job.isRunning) return showJob();
  job.isRunning = true;
  while (job.queue.length) {
    showJob();
    const batch = nextBatch(job.queue);
    await send(batch);
    job.done += batch.length;
  }
  job.isRunning = false;
  showJob();
  changed();
}

function changed() {
  forgetViews();
  load();
}

async function remove(button) {
  const [id, view] = [idOf(button), currentView()];
  if (!(await confirmed(word("remove_text", button.closest("[data-id]").dataset.name), word("remove"))))
    return;
  attempt("working", async () => {
    await post("v1/remove", { ids: [id] }, { seconds: SECONDS.long });
    changed();
    if (view === currentView()) history.back();
  });
}

defineView("collection", {});

onAction("remove", remove);
onAction("stop-adding", () => (job.queue.length = 0));
onAction("token", () => askForToken());
addEventListener("beforeunload", (event) => job?.isRunning && event.preventDefault());
whenNew("token", changed);
whenNew("view", () => isStale && load());
whenNew("page", () => {
  showJob();
  if ($("#filters")) load();
});
