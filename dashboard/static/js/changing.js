// Keeps a part of the page current for as long as something in it is under way.
import { byId } from "./dom.js";
import { showTimes } from "./times.js";

const REFRESH_MS = 1500;
const changing = byId("changing");

export async function refresh() {
  const response = await fetch(location.href, { redirect: "manual" }).catch(() => null);
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("changing");
  if (changing.matches(":active")) return; // a click would be lost
  const focused = document.activeElement.id;
  showTimes(fresh);
  changing.replaceChildren(...fresh.children);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

async function keepCurrent() {
  if (changing.querySelector("[data-open]")) await refresh();
  setTimeout(keepCurrent, REFRESH_MS);
}

setTimeout(keepCurrent, REFRESH_MS);
