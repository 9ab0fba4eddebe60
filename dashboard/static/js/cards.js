// The column of open incidents: falls first, then the newest.

import { KeyedList, byId } from "./dom.js";
import { markFalls } from "./tiles.js";
import { showTime } from "./times.js";

const list = new KeyedList(byId("cards"), byId("card"), fill);
const title = document.title;
let cards = [];
let unlisted = 0;

const isFall = (card) => card.kind === "fall";
const byUrgency = (a, b) => isFall(b) - isFall(a) || Date.parse(b.raised_at) - Date.parse(a.raised_at);

function fill(element, card) {
  Object.assign(element.dataset, { kind: card.kind, status: card.status });
  Object.assign(element.querySelector("a"), { href: card.url, textContent: card.label });
  const image = element.querySelector("img");
  if (card.snapshot && !image.src) image.src = card.snapshot;
  element.querySelector(".tag").hidden = card.origin !== "demo";
  element.querySelector(".camera").textContent = card.camera;
  showTime(element.querySelector("time"), card.started_at, { brief: true });
  element.querySelector(".duration").textContent = card.ended ? `seen for ${card.duration}` : "ongoing";
  element.querySelector(".owner").textContent = card.acknowledged_by && `Acknowledged by ${card.acknowledged_by}`;
  element.querySelector("[value=acknowledge]").hidden = card.status !== "new";
}

function render() {
  list.show(cards.sort(byUrgency));
  byId("unresolved").textContent = cards.length + unlisted || "";
  byId("no-cards").hidden = cards.length > 0;
  byId("more-cards").hidden = unlisted === 0;
  const falls = cards.filter((card) => isFall(card) && card.status === "new");
  markFalls(new Set(falls.map((card) => card.camera_id)));
  document.title = falls.length ? `Fall! ${title}` : title;
}

export function showIncidents(incidents) {
  if (incidents) ({ cards, unlisted } = incidents);
  render();
}

export function showIncident(card) {
  cards = cards.filter(({ id }) => id !== card.id);
  if (card.status !== "resolved") cards.push(card);
  render();
}

// The card changes when the server pushes the result, so it never shows what was not stored.
byId("cards").addEventListener("click", async ({ target }) => {
  if (!target.matches("button")) return;
  const card = target.closest(".card");
  const response = await fetch(`${card.querySelector("a").href}${target.value}/`, {
    method: "POST",
    redirect: "manual",
    headers: { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value },
  }).catch(() => null);
  if (response?.type !== "opaqueredirect") card.querySelector(".owner").textContent = "Not saved";
});
