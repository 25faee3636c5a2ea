// Small helpers. The service writes the markup, with case text escaped; the script sets only textContent.

export const $ = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const language = () => document.documentElement.lang;
export const limit = (name) => JSON.parse(document.body.dataset.limits)[name];
export const fromTemplate = (id) => $(`#${id}`).content.firstElementChild.cloneNode(true);
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const shownDate = (iso) =>
  new Date(iso).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });

export function word(key, ...values) {
  return JSON.parse(document.body.dataset.words)[key].replace(/\{\}/g, () => values.shift());
}

export function parse(markup) {
  return document.adoptNode(element("template", { innerHTML: markup }).content);
}

/** Moves what each slot of `source` holds into the slot of that name under `root`. */
export function fillSlots(source, root = document) {
  const slots = new Map(all("[data-slot]", source).map((slot) => [slot.dataset.slot, slot]));
  for (const slot of all("[data-slot]", root))
    slot.replaceChildren(...(slots.get(slot.dataset.slot)?.childNodes ?? []));
}

/** Listens at the window, so that it holds for markup that comes later. */
export function on(type, selector, handle) {
  const listener = (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  };
  addEventListener(type, listener, true);
}

export const onAction = (name, handle) => on("click", `[data-action="${name}"]`, handle);

/** The page's own news: of a new "page" body, "view", "matter", "edit" to it, "token" or "failure". */
export const announce = (name, detail) => dispatchEvent(new CustomEvent(`new-${name}`, { detail }));
export const whenNew = (name, handle) => addEventListener(`new-${name}`, ({ detail }) => handle(detail));

/** Resolves to the value of the button that closed the dialog. Escape gives "". */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }),
  );
}

export function confirmed(question, deed) {
  $("#confirm-text").textContent = question;
  $("#confirm .danger").textContent = deed;
  return ask($("#confirm"));
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
