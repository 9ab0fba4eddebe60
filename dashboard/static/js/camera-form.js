// The server never sends a password or a secret path back. So the form is checked and tested from
// here, where what was typed stays in place.

import { byId, element } from "./dom.js";
import { fetchJson, pause } from "./requests.js";

const POLL_MS = 400;
const form = byId("camera");
const { make, channel, address, substream } = form.elements;
const offer = byId("offer").firstElementChild;
let offered = "";
let checked = false;

async function check(options = {}) {
  const body = new URLSearchParams([...new FormData(form), ...Object.entries(options)]);
  const answer = await fetchJson("check/", body);
  for (const list of form.querySelectorAll(".errorlist")) list.remove();
  for (const field of form.querySelectorAll("[data-field]")) {
    const input = field.querySelector("input, select");
    const errors = answer.errors[field.dataset.field] ?? [];
    if (errors.length) input.ariaInvalid = "true";
    else input.removeAttribute("aria-invalid");
    field.append(...errors.map((text) => element("p", { className: "errorlist", role: "alert", textContent: text })));
  }
  form.querySelector("[aria-invalid]")?.focus();
  return answer;
}

function say(...lines) {
  byId("outcome").replaceChildren(
    ...lines.map(([state, text]) => {
      const line = element("p", { className: "state", textContent: text });
      line.dataset.state = state;
      return line;
    }),
  );
}

function describe({ problem, codec, width, height, rate }, index, streams) {
  const found = problem || interpolate(gettext("%s, %s × %s, %s frames a second"), [codec, width, height, rate]);
  const line = streams.length > 1 ? [gettext("Main stream: %s"), gettext("Substream: %s")][index] : "%s";
  return [problem ? "offline" : "live", interpolate(line, [found])];
}

byId("test").addEventListener("click", async ({ target }) => {
  target.disabled = byId("test-still").hidden = true;
  say(["connecting", gettext("Testing…")]);
  try {
    let { probe } = await check({ test: "" });
    while (probe && !probe.streams) probe = await pause(POLL_MS).then(() => fetchJson(probe.url));
    say(...(probe?.streams.map(describe) ?? [["offline", gettext("Put the marked field right first")]]));
    if (probe?.still) Object.assign(byId("test-still"), { src: probe.still, hidden: false });
  } catch {
    say(["offline", gettext("The server did not answer")]);
  }
  target.disabled = false;
});

form.addEventListener("submit", async (event) => {
  if (checked) return;
  event.preventDefault();
  const answer = await check().catch(() => say(["offline", gettext("Not saved: the server did not answer")]));
  if (!answer || Object.keys(answer.errors).length) return;
  checked = true;
  form.requestSubmit(event.submitter);
  checked = false;
});

// `replacing` is whether a path that was typed gives way to the make's.
async function offerPaths(replacing) {
  const query = new URLSearchParams({ make: make.value, channel: channel.value });
  const [main, sub] = (await fetchJson(`${form.dataset.paths}?${query}`)).paths;
  offer.parentElement.hidden = !main;
  if (!main) return;
  const [, scheme = "rtsp://", host, path] = address.value.trim().match(/^(\w+:\/\/)?((?:.*@)?[^\/]*)(.*)$/);
  const unfinished = path.length < 2 && document.activeElement !== address;
  if (host && (replacing || unfinished)) address.value = scheme + host + main;
  if (offered && substream.value.endsWith(offered) && replacing) substream.value = sub;
  offered = sub;
  offer.textContent = interpolate(gettext("Use the substream %s"), [sub]);
}

for (const input of [make, channel]) input.addEventListener("change", () => offerPaths(true));
address.addEventListener("blur", () => offerPaths(false));
offer.addEventListener("click", () => (substream.value = offered));
offerPaths(false);
