// The column of open incidents: falls first, then the newest. Low-confidence ones wait below.

import { KeyedList, byId } from "./dom.js";
import { csrfToken } from "./requests.js";
import { markFalls } from "./tiles.js";
import { showTime } from "./times.js";

const alarmList = new KeyedList(byId("cards"), byId("card"), fill);
const reviewList = new KeyedList(byId("review").querySelector("ol"), byId("card"), fill);
const title = document.title;
let cards = [];
let unlisted = 0;

const byUrgency = (a, b) => b.urgent - a.urgent || Date.parse(b.raised_at) - Date.parse(a.raised_at);

function fill(element, card) {
  Object.assign(element.dataset, { kind: card.kind, status: card.status });
  Object.assign(element.querySelector("a"), { href: card.url, textContent: card.label });
  const image = element.querySelector("img");
  if (card.snapshot && !image.src) image.src = card.snapshot;
  element.querySelector(".tag").hidden = card.origin !== "demo";
  element.querySelector(".camera").textContent = card.zone ? `${card.camera} · ${card.zone}` : card.camera;
  showTime(element.querySelector("time"), card.started_at, { brief: true, timeZone: card.time_zone });
  element.querySelector(".duration").textContent = card.ended ? `seen for ${card.duration}` : "ongoing";
  element.querySelector(".owner").textContent = card.acknowledged_by && `Acknowledged by ${card.acknowledged_by}`;
  element.classList.toggle("urgent", card.urgent);
  const actions = card.low_confidence ? ["confirm", "reject"] : [card.status === "new" && "acknowledge", "resolve"];
  for (const button of element.querySelectorAll("button")) button.hidden = !actions.includes(button.value);
}

function render() {
  const { alarms = [], doubts = [] } = Object.groupBy(cards.sort(byUrgency), (card) =>
    card.low_confidence ? "doubts" : "alarms",
  );
  alarmList.show(alarms);
  reviewList.show(doubts);
  byId("unresolved").textContent = alarms.length || "";
  byId("no-cards").hidden = alarms.length > 0;
  byId("review").hidden = doubts.length === 0;
  byId("review").querySelector(".count").textContent = doubts.length;
  Object.assign(byId("more-cards"), { hidden: unlisted === 0, textContent: `${unlisted} older, in the list` });
  const falls = alarms.filter((card) => card.urgent && card.status === "new");
  markFalls(new Set(falls.map((card) => card.camera_id)));
  document.title = falls.length ? `${falls[0].label}! ${title}` : title;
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
document.querySelector(".alarms").addEventListener("click", async ({ target }) => {
  if (!target.matches("button")) return;
  const card = target.closest(".card");
  const response = await fetch(`${card.querySelector("a").href}${target.value}/`, {
    method: "POST",
    redirect: "manual",
    headers: { "X-CSRFToken": csrfToken() },
  }).catch(() => null);
  if (response?.type !== "opaqueredirect") card.querySelector(".owner").textContent = "Not saved";
});
