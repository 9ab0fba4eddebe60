// Shows an incident's clip as soon as it is there.

import { byId } from "./dom.js";
import { pause } from "./requests.js";

const TRIES = 150;
const video = byId("clip");

for (let tries = 0; video.hidden && tries < TRIES; tries++) {
  const response = await fetch(video.dataset.src, { method: "HEAD", redirect: "manual" }).catch(() => null);
  if (response?.ok) Object.assign(video, { src: video.dataset.src, hidden: false });
  else await pause(2000);
}
byId("clip-awaited").hidden = true;
byId("no-clip").hidden = !video.hidden;
