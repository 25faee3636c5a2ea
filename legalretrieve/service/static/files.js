// Files that she picks or drops: read into the form, opened as a matter, or added to the collection.

import { addFiles } from "./collection.js";
import { $, element, on, onAction, whenNew, word } from "./dom.js";
import { draft, setDraft, showDraft } from "./form.js";
import { attempt, messageOf } from "./messages.js";
import { currentView } from "./navigation.js";
import { openMatterFile } from "./saving.js";
import { encoded, postForJson } from "./service.js";
import { state } from "./state.js";

let lastRead = [];

function forgetRead() {
  lastRead = [];
  $("#file-notices").replaceChildren();
  $("#undo-read").hidden = true;
}

/** Each file's text goes after what the box holds, so nothing typed is lost. */
function readFiles(files) {
  const { key } = state;
  const say = (textContent, className) => $("#file-notices").append(element("p", { className, textContent }));
  forgetRead();
  attempt("working", async ({ signal }) => {
    for (const file of files) {
      try {
        const { text, notices } = await postForJson("v1/read", await encoded(file), { signal });
        if (key !== state.key) return;
        const { query } = draft();
        lastRead.push((query ? "\n\n" : "") + text.replace(/\r\n?/g, "\n"));
        setDraft({ query: query + lastRead.at(-1) });
        showDraft();
        $("#undo-read").hidden = false;
        say(word("read", file.name), "footnote");
        for (const notice of notices) say(notice, "notice");
      } catch (error) {
        if (signal.aborted) return;
        say(messageOf(error), "flag");
      }
    }
  });
}

function undoRead() {
  const without = (query, text) => {
    const at = query.lastIndexOf(text);
    return at < 0 ? query : query.slice(0, at) + query.slice(at + text.length);
  };
  setDraft({ query: lastRead.reduceRight(without, draft().query) });
  showDraft();
  forgetRead();
  $("[name=query]").focus();
}

async function dropped(files) {
  const { name } = currentView();
  const isMatter = /^\W*legalretrieve_matter"/.test(
    await files[0]
      .slice(0, 100)
      .text()
      .catch(() => ""),
  );
  if (isMatter || name === "matter") openMatterFile(files[0]);
  else if (name === "collection") addFiles(files);
  else if (name === "search") readFiles(files);
}

const TAKERS = {
  file: readFiles,
  "matter-file": ([file]) => openMatterFile(file),
  "new-files": addFiles,
  "new-folder": addFiles,
};

onAction("pick", ({ dataset }) => $(`#${dataset.input}`).click());
onAction("undo-read", undoRead);
on("change", "input[type=file]", (input) => {
  const files = [...input.files];
  input.value = "";
  if (files.length) TAKERS[input.id](files);
});
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  dropped([...event.dataTransfer.files]);
});
whenNew("matter", forgetRead);
