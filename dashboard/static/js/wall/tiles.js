// The wall of cameras. Every picture shows its age, and one that is not current is veiled.

import { KeyedList, byId, shape, showState } from "../dom.js";
import { span } from "../times.js";
import { arrange } from "./layout.js";
import { labels, placeOf, state, tileSizes, unansweredFalls } from "./state.js";

const STALE_MS = 4000;
const WAITING = { state: "connecting", label: gettext("Waiting for picture"), explanation: gettext("The camera is being analysed") };
const UNKNOWN = { state: "offline", label: gettext("No connection"), explanation: "" };
const FAULTS_IN_SIGHT = new Set(["dark", "smeared", "moved", "overloaded"]);

const wall = byId("tiles");
const list = new KeyedList(wall, byId("tile"), fill);
const takenAt = new WeakMap();
let enlarged = null;
let wishes = "";
let sendWishes = () => {};

const write = (element, text) => element.textContent === text || (element.textContent = text);

function fill(tile, camera) {
  const part = (selector) => tile.querySelector(selector);
  const ageMs = performance.now() - takenAt.get(tile);
  const isFresh = ageMs < STALE_MS;
  const isAwaited = camera.state === "live" && !isFresh && camera.isOnScreen;
  const { state: shown, label, explanation } = state.connection !== "live" ? UNKNOWN : isAwaited ? WAITING : camera;
  tile.dataset.state = shown;
  tile.classList.toggle("fallen", camera.hasFall);
  tile.classList.toggle("enlarged", camera.id === enlarged);
  write(part("h2 button"), camera.name);
  part("h2 button").ariaPressed = camera.id === enlarged;
  part("canvas").ariaLabel = camera.name;
  part("header").title = `${placeOf(camera, camera.name)}\n${camera.watches}`;
  part(".tag").hidden = !camera.is_demo;
  write(part(".watches"), placeOf(camera, camera.watches));
  showState(part(".state"), shown, label);
  write(part(".age"), ageMs >= 0 ? interpolate(gettext("%s old"), [span(ageMs)]) : "");
  part(".veil").hidden = shown === "live" && isFresh;
  // A current picture stays in sight under its fault, since an alarm may still come from it.
  part(".veil").classList.toggle("strip", FAULTS_IN_SIGHT.has(shown) && isFresh);
  write(part(".veil strong"), shown === "live" ? WAITING.label : label);
  write(part(".veil span"), explanation);
  drawAreas(part("svg"), part("canvas"), camera);
}

function drawAreas(svg, { width, height }, camera) {
  const mutes = state.mutes.filter(({ camera_id }) => camera_id === camera.id);
  const areas = [
    ...camera.zones,
    ...mutes.map(({ kind, spot: [x1, y1, x2, y2] }) => ({
      kind: "mute",
      name: interpolate(gettext("Muted: %s"), [labels[kind]]),
      outline: [[x1, y1], [x2, y1], [x2, y2], [x1, y2]],
    })),
  ];
  const drawn = JSON.stringify([width, height, areas]);
  if (svg.drawn === drawn) return;
  svg.drawn = drawn;
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  const size = Math.max(width / 48, height / 27);
  svg.replaceChildren(
    ...areas.flatMap(({ kind, name, outline, is_trial }) => {
      const corners = outline.map(([x, y]) => [x * width, y * height]);
      const [x, y] = corners.reduce((a, b) => (b[0] + b[1] < a[0] + a[1] ? b : a));
      const label = shape("text", { "data-zone": kind, x: x + size / 2, y: y + 1.3 * size, "font-size": size });
      label.textContent = is_trial ? interpolate(gettext("%s (trial)"), [name]) : name;
      return [shape("polygon", { "data-zone": kind, points: corners.join(" ") }), label];
    }),
  );
}

// The size of picture that each tile in view can use. A hidden page wants none.
function sizesOnScreen() {
  const view = wall.parentElement.getBoundingClientRect();
  const [top, bottom] = [Math.max(0, view.top), Math.min(innerHeight, view.bottom)];
  const sizes = new Map();
  for (const [id, tile] of document.hidden ? [] : list.elements) {
    const box = tile.getBoundingClientRect();
    const wanted = 0.8 * box.width * Math.min(devicePixelRatio, 2);
    if (box.bottom > top - box.height && box.top < bottom + box.height) {
      sizes.set(id, tileSizes.find((size) => size >= wanted) ?? tileSizes.at(-1));
    }
  }
  return sizes;
}

export function showTiles() {
  const fallen = new Set(unansweredFalls().map((card) => card.camera_id));
  if (!state.cameras.some(({ id }) => id === enlarged)) enlarged = null;
  arrange(wall, state.cameras.length, enlarged !== null);
  const sizes = sizesOnScreen();
  list.show(state.cameras.map((camera) => {
    const isOnScreen = sizes.has(camera.id) || !list.elements.has(camera.id);
    return { ...camera, isOnScreen, hasFall: fallen.has(camera.id) };
  }));
  byId("no-cameras").hidden = state.cameras.length > 0 || state.connection !== "live";
  const wanted = [...sizesOnScreen()];
  if (wishes !== (wishes = String(wanted))) sendWishes(wanted);
}

export function watched(send) {
  [sendWishes, wishes] = [send, null];
  showTiles();
}

export async function drawPicture(cameraId, ageMs, jpeg) {
  const arrivedAt = performance.now();
  const bitmap = await createImageBitmap(jpeg);
  const tile = list.elements.get(cameraId);
  if (!tile) return bitmap.close();
  const canvas = tile.querySelector("canvas");
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  }
  canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
  takenAt.set(tile, arrivedAt - ageMs);
}

function enlarge(cameraId) {
  enlarged = cameraId;
  showTiles();
  list.elements.get(cameraId)?.scrollIntoView({ block: "nearest" });
}

wall.addEventListener("click", ({ target }) => {
  const cameraId = Number(target.closest(".tile")?.dataset.id);
  if (cameraId) enlarge(cameraId === enlarged ? null : cameraId);
});
addEventListener("keydown", ({ key }) => key === "Escape" && !document.querySelector("dialog[open]") && enlarge(null));
addEventListener("resize", showTiles);
document.addEventListener("visibilitychange", showTiles);
setInterval(showTiles, 500);
