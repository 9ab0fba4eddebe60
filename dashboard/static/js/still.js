// A fresh still under the zones, shaded where people would be too small to judge.

import { byId, shape } from "./dom.js";
import { fetchJson, pause } from "./requests.js";

const POLL_MS = 700;
const MIN_PX = JSON.parse(byId("min-person-px").textContent);
const CAMERA_GEAR = JSON.parse(byId("camera-gear").textContent);
const still = byId("still");
const waiting = still.querySelector(".waiting");
let view = null;

function neededPx() {
  const ofZones = [...still.querySelectorAll("[data-gear]")].flatMap((zone) => zone.dataset.gear.split(" "));
  const heights = [...CAMERA_GEAR, ...ofZones].map((item) => MIN_PX[item] ?? 0);
  return Math.max(Math.min(...Object.values(MIN_PX)), ...heights);
}

export function shadeTooSmall() {
  if (!view) return;
  const needed = neededPx();
  const band = 100 / view.profile.length;
  const small = view.profile.flatMap((share, index) => (share !== null && share * view.height < needed ? [index] : []));
  byId("too-small").replaceChildren(...small.map((index) => shape("rect", { y: index * band, width: 100, height: band })));
  const percent = (100 * needed) / view.height;
  byId("yardstick").replaceChildren(shape("rect", { x: 8, y: `${98 - percent}%`, width: 6, height: `${percent}%`, rx: 3 }));
  const learned = !view.profile.some((share) => share !== null)
    ? gettext("Once people have walked by, the places where they are smaller are shaded.")
    : small.length
      ? gettext("Going by the people seen so far, those who stand in the shaded part are too small.")
      : gettext("The people seen so far were large enough.");
  const rule = gettext("Gear is judged on people at least %s px tall in this %s × %s picture: the white bar at the left.");
  byId("size-note").textContent = [interpolate(rule, [needed, view.width, view.height]), learned].join(" ");
}

async function fetchStill() {
  let answer = await fetchJson(still.dataset.view, new URLSearchParams());
  while (!answer.still) {
    waiting.textContent = answer.state === "live" ? gettext("Fetching a still…") : interpolate(gettext("No still yet. %s."), [answer.waiting]);
    await pause(POLL_MS);
    answer = await fetchJson(still.dataset.view);
  }
  view = answer;
  Object.assign(still.querySelector("img"), { src: view.still, width: view.width, height: view.height, hidden: false });
  still.style.setProperty("--ratio", view.width / view.height);
  waiting.hidden = true;
  shadeTooSmall();
}

fetchStill().catch(() => (waiting.textContent = gettext("The server did not answer.")));
