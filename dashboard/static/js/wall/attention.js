// What cannot be seen or told just now, and what the last shift left to know.

import { KeyedList, byId, showState } from "../dom.js";
import { showTime, timeText } from "../times.js";
import { save } from "./actions.js";
import { play } from "./sound.js";
import { cameraOf, isBlind, labels, placeOf, siteOf, state } from "./state.js";

const concerns = new KeyedList(byId("concerns"), byId("concern"), (element, concern) => {
  element.dataset.concern = concern.type;
  element.querySelector("strong").textContent = concern.title;
  element.querySelector("span").textContent = concern.text;
  Object.assign(element.querySelector("button"), { hidden: !concern.lift, onclick: concern.lift });
});
const notes = new KeyedList(byId("handovers"), byId("handover"), (element, site) => {
  const { text, author, at } = site.handover;
  element.querySelector(".site").textContent = state.sites.length > 1 ? site.name : "";
  element.querySelector(".text").textContent = text || gettext("No note");
  element.querySelector(".text").classList.toggle("muted", !text);
  element.querySelector(".byline").hidden = !text;
  element.querySelector(".author").textContent = author;
  if (at) showTime(element.querySelector("time"), at, { brief: true, timeZone: site.time_zone });
  element.querySelector("button").onclick = () => editHandover(site);
});
let trouble = null;

const say = (text, ...values) => interpolate(text, values);
const names = (things) => things.map(({ name }) => name).join(gettext(", "));

function* currentConcerns() {
  for (const { id, host, seen_at } of state.dead_workers) {
    const text = say(gettext("%s, last heard at %s"), host, timeText(seen_at, { brief: true }));
    yield { id, type: "worker", title: gettext("Worker dead"), text };
  }
  if (state.strained_workers.length) {
    const text = say(gettext("%s has too much to do. Falls come first."), state.strained_workers.join(gettext(", ")));
    yield { id: "strained", type: "strained", title: gettext("Gear is checked less often"), text };
  }
  const blind = state.cameras.filter(isBlind).map((camera) => ({ ...camera, name: placeOf(camera, camera.name) }));
  for (const [label, cameras] of Map.groupBy(blind, (camera) => camera.label)) {
    const title = cameras.length > 1 ? `${label} × ${cameras.length}` : label;
    yield { id: label, type: "blind", title, text: names(cameras) };
  }
  const untold = state.sites.filter((site) => site.nobody_to_tell);
  if (untold.length) yield { id: "untold", type: "untold", title: gettext("Nobody to tell of a fall"), text: names(untold) };
  const failing = state.sites.filter((site) => site.unreached);
  if (failing.length) yield { id: "failing", type: "failing", title: gettext("Notifications are failing"), text: names(failing) };
  for (const mute of state.mutes) {
    const camera = cameraOf(mute) ?? {};
    const until = timeText(mute.until, { brief: true, timeZone: siteOf(camera)?.time_zone });
    yield {
      id: mute.id,
      type: "mute",
      title: say(gettext("Muted: %s"), labels[mute.kind]),
      text: say(gettext("%s, until %s, by %s"), placeOf(camera, camera.name), until, mute.set_by),
      lift: () => save(`/mutes/${mute.id}/lift/`, []),
    };
  }
}

function showSummary() {
  const isLive = state.connection === "live";
  const live = state.cameras.filter((camera) => camera.state === "live").length;
  const wanted = state.cameras.filter((camera) => camera.state !== "off").length;
  const coverage = say(ngettext("%s of %s camera watched", "%s of %s cameras watched", wanted), live, wanted);
  if (isLive) showState(byId("coverage"), !wanted ? "off" : live === wanted ? "live" : "offline", coverage);
  else showState(byId("coverage"), "offline", gettext("No connection"));
  const groups = [...Map.groupBy(state.devices, (device) => device)];
  const devices = groups.map(([device, { length }]) => (length > 1 ? `${length} × ${device}` : device)).join(", ");
  showState(byId("devices"), devices ? "live" : "offline", devices || gettext("No worker is ready"));
  byId("devices").hidden = !isLive;
}

export function showAttention() {
  const all = [...currentConcerns()];
  concerns.show(all);
  notes.show(state.sites);
  byId("all-well").hidden = all.length > 0 || state.connection !== "live";
  byId("concern-count").textContent = all.length || "";
  Object.assign(byId("to-concerns"), { hidden: !all.length, textContent: say(gettext("Needs attention: %s"), all.length) });
  showSummary();
  const before = trouble;
  trouble = new Set([...state.cameras.filter(isBlind), ...state.dead_workers].map(({ id }) => id));
  if (before && trouble.difference(before).size) play("blind");
}

function editHandover({ id }) {
  const dialog = byId("handover-editor");
  const form = dialog.querySelector("form");
  const clash = dialog.querySelector(".clash");
  const latest = () => siteOf({ site_id: id }).handover;
  let { version } = latest();
  form.elements.text.value = latest().text;
  clash.hidden = dialog.querySelector(".errorlist").hidden = true;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const status = await save(`/sites/${id}/handover/`, { text: form.elements.text.value, version });
    dialog.querySelector(".errorlist").hidden = status === 204 || status === 409;
    if (status === 204) dialog.close();
    if (status !== 409) return;
    ({ version } = latest());
    clash.hidden = false;
    clash.querySelector("blockquote").textContent = `${latest().author}: ${latest().text}`;
  };
  dialog.showModal();
}
