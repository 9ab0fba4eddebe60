// Three sounds that cannot be taken for each other. Browsers allow none before a first click or key.

import { byId } from "../dom.js";

const SOUNDS = {
  fall: { wave: "square", volume: 0.25, pitches: [988, 740, 988, 740], noteS: 0.22, apartMs: 2500 },
  gear: { wave: "sine", volume: 0.3, pitches: [523, 659], noteS: 0.3, apartMs: 10_000 },
  blind: { wave: "triangle", volume: 0.5, pitches: [330, 262, 196], noteS: 0.3, apartMs: 30_000 },
};
const context = new AudioContext();
const playedAt = {};

function sound({ wave, volume, pitches, noteS }) {
  for (const [index, frequency] of pitches.entries()) {
    const startS = context.currentTime + index * noteS;
    const oscillator = new OscillatorNode(context, { type: wave, frequency });
    const gain = new GainNode(context);
    gain.gain.setValueAtTime(volume, startS).exponentialRampToValueAtTime(volume / 20, startS + noteS);
    oscillator.connect(gain).connect(context.destination);
    oscillator.onended = () => gain.disconnect();
    oscillator.start(startS);
    oscillator.stop(startS + noteS);
  }
}

export function play(name) {
  if (context.state !== "running" || performance.now() - playedAt[name] < SOUNDS[name].apartMs) return;
  playedAt[name] = performance.now();
  sound(SOUNDS[name]);
}

context.onstatechange = () => (byId("silent").hidden = context.state === "running");
context.onstatechange();
for (const type of ["click", "keydown"]) addEventListener(type, () => context.resume());
for (const button of document.querySelectorAll("[data-sound]")) {
  button.addEventListener("click", () => sound(SOUNDS[button.dataset.sound]));
}
