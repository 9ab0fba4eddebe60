// What a supervisor does to cards, by pointer or by key. A card changes only when the server says so.

import { byId } from "../dom.js";
import { post } from "../requests.js";
import { showFailure } from "./notices.js";

const KEYS = { a: "acknowledge", r: "resolve", f: "reject", m: "mute", c: "confirm" };
const STEPS = { j: 1, k: -1, arrowdown: 1, arrowup: -1 };
const cards = byId("cards");

export async function save(url, fields) {
  const status = await post(url, fields);
  if (status !== 204 && status !== 409) showFailure(gettext("That was not saved. Try again."));
  return status;
}

const handle = (action, incidents, fields = []) =>
  save("/incidents/handle/", [["action", action], ...incidents.map(({ id }) => ["incident", id]), ...fields]);

// The dialog is about the incidents that the card held when it opened. It keeps its text until that is saved.
function ask(dialog, action, card) {
  const { members } = card.group;
  const form = dialog.querySelector("form");
  const place = [...cards.children].indexOf(card);
  form.reset();
  for (const part of dialog.querySelectorAll("[data-for]")) part.hidden = part.dataset.for !== action;
  dialog.querySelector(".subject").textContent = `${card.querySelector("a").text} · ${card.querySelector(".camera").textContent}`;
  dialog.querySelector(".errorlist").hidden = true;
  dialog.querySelector(".fall-warning")?.toggleAttribute("hidden", !card.group.first.urgent);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = true;
    const status = await handle(action, members, new FormData(form, event.submitter));
    form.ariaBusy = null;
    dialog.querySelector(".errorlist").hidden = status === 204;
    if (status !== 204) return;
    dialog.close();
    // The push can outrun the answer, and take away the card that the focus would return to.
    if (!card.isConnected) cards.children[Math.min(place, cards.children.length - 1)]?.focus();
  };
  dialog.showModal();
}

function act(card, action, byKey) {
  const button = card?.querySelector(`button[value=${action}]`);
  if (!button || button.hidden || button.ariaDisabled === "true") return;
  const { members, unanswered, first } = card.group;
  if (action === "acknowledge") handle(action, unanswered);
  else if (action === "mute") ask(byId("mute"), action, card);
  else if (action === "confirm" || (first.low_confidence && !byKey)) handle(action, members);
  else ask(byId("close"), action, card);
}

cards.addEventListener("click", ({ target }) => target.matches("button") && act(target.closest(".card"), target.value));

// The second click of a double one would take the next fall, unseen.
byId("fall-notice").querySelector("button").addEventListener("click", ({ detail }) => {
  if (detail < 2) handle("acknowledge", [byId("fall-notice").dataset]);
});

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) {
    if (byId("mute").open) byId("mute").querySelectorAll("[name=minutes]")[key - 1]?.click();
    return;
  }
  const focused = event.target.closest?.(".card");
  if (key === "?") byId("keys").showModal();
  else if (key in STEPS && (focused || key.length === 1)) {
    cards.children[focused ? [...cards.children].indexOf(focused) + STEPS[key] : 0]?.focus();
  } else if (key in KEYS && !event.repeat) {
    // A fall that is sounding is what A answers, wherever the focus was left.
    const fall = key === "a" && !focused?.matches(".urgent[data-status=new]") && cards.querySelector(".urgent[data-status=new]");
    const first = cards.querySelector(key === "a" ? "[data-status=new]" : ".card:not([data-status=resolved])");
    const card = fall || (key === "a" && focused?.dataset.status !== "new" ? first : (focused ?? first));
    card?.focus();
    act(card, KEYS[key], true);
  } else if (key === "enter" && event.target === focused) focused.querySelector("a").click();
  else return;
  event.preventDefault();
});

for (const button of document.querySelectorAll("[data-opens]")) {
  button.addEventListener("click", () => byId(button.dataset.opens).showModal());
}
for (const button of document.querySelectorAll("dialog .cancel")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}
