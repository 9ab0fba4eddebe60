// The wall of cameras. A picture that is not current is always veiled.

import { KeyedList, byId, showState } from "./dom.js";

const STALE_MS = 4000;
const WAITING = { state: "connecting", label: "Waiting for picture", explanation: "The camera is being analysed" };
const UNKNOWN = { state: "offline", label: "No connection", explanation: "" };
const FAULTS = new Set(["dark", "smeared", "frozen", "moved", "overloaded"]);

const drawnAt = new WeakMap();
const list = new KeyedList(byId("tiles"), byId("tile"), fill);
let cameras = [];
let connected = true;

function fill(tile, camera) {
  const fresh = performance.now() - drawnAt.get(tile) < STALE_MS;
  const { state, label, explanation } = !connected ? UNKNOWN : camera.state === "live" && !fresh ? WAITING : camera;
  tile.dataset.state = state;
  tile.querySelector("h2").textContent = tile.querySelector("canvas").ariaLabel = camera.name;
  tile.querySelector(".tag").hidden = !camera.is_demo;
  const manySites = cameras.some(({ site }) => site !== camera.site);
  tile.querySelector(".help").textContent = manySites ? `${camera.site} · ${camera.watches}` : camera.watches;
  showState(tile.querySelector(".state"), state, label);
  tile.querySelector(".veil").hidden = state === "live";
  // A current picture stays in sight under its fault, since an alarm may still come from it.
  tile.querySelector(".veil").classList.toggle("strip", FAULTS.has(state) && fresh && state !== "frozen");
  tile.querySelector(".veil strong").textContent = label;
  tile.querySelector(".veil span").textContent = explanation;
}

export function showCameras(latest = cameras) {
  cameras = latest;
  connected = true;
  list.show(cameras);
  byId("no-cameras").hidden = cameras.length > 0;
  const live = cameras.filter((camera) => camera.state === "live").length;
  const wanted = cameras.filter((camera) => camera.state !== "off").length;
  const state = !wanted ? "off" : live === wanted ? "live" : "offline";
  showState(byId("coverage"), state, `${live} of ${wanted} camera${wanted === 1 ? "" : "s"} watched`);
}

export function showDevices(devices) {
  const groups = [...Map.groupBy(devices, (device) => device)];
  const text = groups.map(([device, { length }]) => (length > 1 ? `${length} × ${device}` : device)).join(", ");
  showState(byId("devices"), text ? "live" : "offline", text || "No worker is ready");
  byId("devices").hidden = false;
}

export function showDisconnected() {
  connected = false;
  list.show(cameras);
  showState(byId("coverage"), UNKNOWN.state, UNKNOWN.label);
  byId("devices").hidden = true;
}

export function markFalls(cameraIds) {
  for (const [id, tile] of list.elements) tile.classList.toggle("fallen", cameraIds.has(id));
}

export async function drawPicture(cameraId, jpeg) {
  const bitmap = await createImageBitmap(jpeg);
  const tile = list.elements.get(cameraId);
  if (!tile) return bitmap.close();
  const canvas = tile.querySelector("canvas");
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  }
  canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
  drawnAt.set(tile, performance.now());
  if (tile.dataset.state === WAITING.state) list.show(cameras);
}
