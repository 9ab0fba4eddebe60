// One incident at a time. The next shows only once the server has the judgement of this one.
import { byId } from "./dom.js";
import { post } from "./requests.js";

const KEYS = { c: "confirmed", f: "false", e: "exempt", u: "undo", j: "skip", arrowright: "skip", k: "back", arrowleft: "back" };
const [queue, note, clip] = ["queue", "note", "clip"].map(byId);
const cards = [...queue.querySelectorAll("article")];
const button = (value) => byId("choices").querySelector(`[value=${value}]`);
const judged = []; // here, latest last
let at = 0;
let isSaving = false;

function say(text, failed = false) {
  byId("news").textContent = text;
  byId("news").classList.toggle("failed", failed);
}

function showEvidence(element, src) {
  element.hidden = !src;
  byId(`no-${element.id}`).hidden = Boolean(src);
  // Without this, the last person's picture would stand under the next one's accusation until that loads.
  element.removeAttribute("src");
  if (src) element.src = src;
}

function show(index) {
  at = Math.max(0, Math.min(index, cards.length));
  const card = cards[at];
  cards.forEach((each, number) => {
    each.hidden = each !== card;
    Object.assign(byId("marks").children[number], { ariaCurrent: each === card || null }).dataset.review = each.dataset.review;
  });
  queue.hidden = !card;
  byId("done").hidden = Boolean(card);
  byId("position").textContent = card ? `${at + 1} / ${cards.length}` : "";
  note.value = "";
  for (const value of ["confirmed", "false", "exempt"]) button(value).ariaDisabled = card?.dataset.review !== "unreviewed";
  showEvidence(byId("snapshot"), card?.dataset.snapshot);
  showEvidence(clip, card?.dataset.clip);
  byId("clip-absent").hidden = !(byId("clip-awaited").hidden = !card?.hasAttribute("data-awaits-clip"));
  if (!card?.dataset.clip) clip.load();
  else if (!matchMedia("(prefers-reduced-motion)").matches) clip.play().catch(() => {});
  if (!card) byId("done").querySelector("a").focus();
}

async function save(card, review) {
  isSaving = true;
  const status = await post(queue.dataset.decide, { incident: card.dataset.id, review, note: note.value });
  isSaving = false;
  if (status !== 204 && status !== 409) say(gettext("That was not saved. Try again."), true);
  return status;
}

async function judge(review) {
  const card = cards[at];
  if (card?.dataset.review !== "unreviewed") return card && say(gettext("This one is judged. Undo that first."));
  const status = await save(card, review);
  if (status === 204) {
    card.dataset.review = review;
    judged.push(card);
    say(`${card.querySelector("a").text}: ${button(review).firstChild.data}`);
  } else if (status === 409) {
    card.dataset.review = "taken";
    say(gettext("Someone had judged that one already. Their review stands."));
  } else return;
  const next = cards.findIndex((each, number) => number > at && each.dataset.review === "unreviewed");
  show(next < 0 ? cards.length : next);
}

// The one in view if it was judged here, else the latest.
async function undo() {
  const card = judged.includes(cards[at]) ? cards[at] : judged.at(-1);
  if (!card || ![204, 409].includes(await save(card, "unreviewed"))) return;
  judged.splice(judged.indexOf(card), 1);
  card.dataset.review = "unreviewed";
  say(gettext("Undone."));
  show(cards.indexOf(card));
}

function act(action) {
  if (isSaving) return;
  if (action === "undo") undo();
  else if (action === "skip" || action === "back") show(at + (action === "skip" ? 1 : -1));
  else judge(action);
}

// A held key or a double click would judge people who were never looked at.
for (const each of document.querySelectorAll("#choices button, #done button")) {
  each.addEventListener("click", ({ detail }) => detail < 2 && act(each.value));
}

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing) return;
  if (event.target === note && ["enter", "escape"].includes(key)) note.blur();
  else if (event.target.matches("input, select")) return;
  else if (key in KEYS) act(KEYS[key]);
  else if (key === "n") note.focus();
  else if (key === " " && event.target === document.body && !clip.hidden) clip[clip.paused ? "play" : "pause"]();
  else return;
  event.preventDefault();
});

show(0);
