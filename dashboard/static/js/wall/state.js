// What the server has told this page.

import { byId } from "../dom.js";

export const { labels, tileSizes } = JSON.parse(byId("facts").textContent);

const nothing = () => ({ sites: [], cameras: [], devices: [], dead_workers: [], strained_workers: [], mutes: [], unlisted: 0, cards: new Map() });
export const state = { ...nothing(), connection: "connecting" };
export const forget = () => Object.assign(state, nothing());

// Open cards are in `state.cards`. The last word on those just closed is here until it has been shown.
export const closed = new Map();

// Returns the cards that are news. A socket's first message is complete; later ones hold only changes.
export function take({ cards, current, ...parts }, isFirst) {
  const known = state.cards;
  const arrivals = Object.values(cards).filter(
    (card) => card?.open && known.get(card.id)?.stayed_down !== card.stayed_down,
  );
  const isOpening = state.connection === "connecting";
  Object.assign(state, parts, { connection: "live", cards: isFirst ? new Map() : known });
  for (const [id, card] of Object.entries(cards)) {
    if (card?.open) state.cards.set(id, card);
    else if (state.cards.delete(id) && card) closed.set(id, card);
  }
  return isOpening ? [] : arrivals;
}

export const siteOf = ({ site_id }) => state.sites.find(({ id }) => id === site_id);
export const cameraOf = ({ camera_id }) => state.cameras.find(({ id }) => id === camera_id);
export const isUnanswered = (card) => card.status === "new" && !card.low_confidence;
export const unansweredFalls = () => [...state.cards.values()].filter((card) => card.urgent && isUnanswered(card));
export const isBlind = (camera) => !["live", "connecting", "off"].includes(camera.state);
export const labelOf = (card) => labels[card.stayed_down ? "stayed_down" : card.kind];

// The site is named only for someone who has several.
export function placeOf(thing, ...names) {
  return [state.sites.length > 1 && siteOf(thing)?.name, ...names].filter(Boolean).join(" · ");
}
