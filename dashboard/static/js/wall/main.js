import "./actions.js";
import { showAlarms } from "./alarms.js";
import { showAttention } from "./attention.js";
import { connect } from "./connection.js";
import { showConnection } from "./notices.js";
import { forget, state, take } from "./state.js";
import { drawPicture, showTiles, watched } from "./tiles.js";

function show(arrivals = []) {
  showAlarms(arrivals);
  showTiles();
  showAttention();
  showConnection();
}

// In a crowd, news comes faster than it is worth drawing. Not by frames, which a hidden page never gets.
const DRAW_EVERY_MS = 100;
const arrivals = [];
let pause = null;
let isOutdated = false;

function showSoon() {
  isOutdated = pause !== null;
  if (isOutdated) return;
  show(arrivals.splice(0));
  pause = setTimeout(() => {
    pause = null;
    if (isOutdated) showSoon();
  }, DRAW_EVERY_MS);
}

// A screen that sleeps shows no alarm. The browser takes the lock back whenever the page is hidden.
const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();

connect({
  onMessage(message, isFirst) {
    arrivals.push(...take(message, isFirst));
    showSoon();
  },
  onPicture: drawPicture,
  onLost(isLoggedOut) {
    state.connection = isLoggedOut || state.connection === "logged-out" ? "logged-out" : "lost";
    if (isLoggedOut) forget();
    show();
  },
  watched,
});
