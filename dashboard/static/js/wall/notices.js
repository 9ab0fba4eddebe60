// The lines above the wall. They never push the cards about.

import { byId } from "../dom.js";
import { play } from "./sound.js";
import { labelOf, placeOf, state, unansweredFalls } from "./state.js";

const BLIP_MS = 5000; // a connection that is back sooner makes no sound
const FAILURE_SHOWN_MS = 10_000;
const title = document.title;
let lostAt = null;
let failureTimer;

export function showConnection() {
  const isLost = ["lost", "logged-out"].includes(state.connection);
  lostAt = isLost ? (lostAt ?? performance.now()) : null;
  byId("disconnected").hidden = state.connection !== "lost";
  byId("logged-out").hidden = state.connection !== "logged-out";

  const [fall, ...others] = unansweredFalls().sort((a, b) => a.raised_at.localeCompare(b.raised_at));
  const notice = byId("fall-notice");
  notice.hidden = !fall;
  if (fall) {
    const text = `${labelOf(fall)} · ${placeOf(fall, fall.camera)}${others.length ? ` (+${others.length})` : ""}`;
    if (notice.firstElementChild.textContent !== text) notice.firstElementChild.textContent = text;
    notice.dataset.id = fall.id;
  }
  const warning = fall ? labelOf(fall) : isLost && gettext("No connection");
  document.title = warning ? `${warning}! ${title}` : title;
  remind();
}

export function showFailure(text) {
  Object.assign(byId("failure"), { hidden: false, textContent: text });
  clearTimeout(failureTimer);
  failureTimer = setTimeout(() => (byId("failure").hidden = true), FAILURE_SHOWN_MS);
}

function remind() {
  if (!byId("fall-notice").hidden) play("fall");
  else if (lostAt !== null && performance.now() - lostAt > BLIP_MS) play("blind");
}

setInterval(remind, 1000);
