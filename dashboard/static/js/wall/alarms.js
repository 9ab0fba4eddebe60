// The column of cards. While a pointer is at work in it, none of them moves: one that closes stays as
// a husk, and newcomers wait at the end. A new fall is announced above the wall all the same.

import { KeyedList, byId } from "../dom.js";
import { fill, grouped } from "./cards.js";
import { play } from "./sound.js";
import { closed, isUnanswered, state } from "./state.js";

const HOLD_MS = { mouse: 30_000, touch: 3000 }; // after its last move, so that a parked mouse holds nothing
const list = new KeyedList(byId("cards"), byId("card"), fill);
let shown = [];
let hold = null;

function inHeldOrder(groups) {
  const current = new Map(groups.map((group) => [group.id, group]));
  const kept = shown.map(
    (group) => current.get(group.id) ?? { last: closed.get(group.first.id), ...group, isClosed: true },
  );
  const known = new Set(shown.map(({ id }) => id));
  return [...kept, ...groups.filter(({ id }) => !known.has(id))];
}

export function showAlarms(arrivals = []) {
  const groups = grouped(state.cards.values());
  const focusedAt = [...byId("cards").children].findIndex((card) => card.contains(document.activeElement));
  shown = hold && state.connection !== "logged-out" ? inHeldOrder(groups) : groups;
  closed.clear();
  list.show(shown);
  if (focusedAt >= 0 && document.activeElement === document.body) {
    byId("cards").children[Math.min(focusedAt, shown.length - 1)]?.focus();
  }
  byId("unresolved").textContent = [...state.cards.values()].filter((card) => !card.low_confidence).length || "";
  byId("no-cards").hidden = shown.length > 0 || state.connection !== "live";
  byId("more-cards").hidden = state.unlisted === 0;
  byId("more-cards").textContent = interpolate(gettext("%s more, in the list"), [state.unlisted]);
  if (arrivals.some((card) => card.stayed_down)) play("fall");
  else if (arrivals.some((card) => !card.urgent && isUnanswered(card))) play("gear");
}

function release() {
  clearTimeout(hold);
  hold = null;
  showAlarms();
}

const column = byId("cards").parentElement;
for (const type of ["pointermove", "pointerdown"]) {
  column.addEventListener(type, ({ pointerType }) => {
    clearTimeout(hold);
    hold = setTimeout(release, HOLD_MS[pointerType] ?? HOLD_MS.touch);
  });
}
column.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && release());
