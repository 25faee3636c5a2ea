// Her own court. It becomes the matter's only once the service has understood it, and she is told how.

import { $, on, whenNew } from "./dom.js";
import { messageOf } from "./messages.js";
import { currentView, forgetViews, refresh } from "./navigation.js";
import { postForJson } from "./service.js";
import { edited, remember, state } from "./state.js";

let checking = null;

async function understand() {
  const [typed, key] = [state.typedCourt.trim(), state.key];
  let [said, court] = ["", null];
  try {
    if (typed) [said, court] = [await postForJson("page/court", { typed }), typed];
  } catch (error) {
    said = messageOf(error);
    // A service that is down says nothing against a court that it understood before.
    if (!error.lasting && typed === state.matter.court) court = typed;
  }
  if (typed !== state.typedCourt.trim() || key !== state.key) return false;
  $("#understood").textContent = said;
  $("#understood").classList.toggle("alarm", Boolean(typed) && !court);
  if (court === state.matter.court) return false;
  state.matter.court = court;
  remember({ order: court ? "authority" : "" });
  edited();
  return true;
}

/** Resolves once what she last typed has been understood or refused. */
export const courtChecked = () => checking;

async function check() {
  if (!(await (checking = understand()))) return;
  if (currentView().name === "search") refresh();
  else forgetViews();
}

function show() {
  const field = $("[name=own_court]");
  if (!field) return;
  field.value = state.typedCourt;
  check();
}

on("input", "[name=own_court]", ({ value }) => remember({ typedCourt: value }));
on("change", "[name=own_court]", check);
whenNew("page", show);
whenNew("matter", show);
