// Ticks all of a list's incidents, and counts those that are.
import { byId } from "./dom.js";

const all = byId("tick-all");
const boxes = [...document.querySelectorAll(".tick [name=incident]")];

all?.form.addEventListener("change", ({ target }) => {
  if (target === all) for (const box of boxes) box.checked = all.checked;
  const count = boxes.filter((box) => box.checked).length;
  Object.assign(all, { checked: count === boxes.length, indeterminate: count > 0 && count < boxes.length });
  byId("tick-count").textContent = interpolate(gettext("%s ticked"), [count]);
});
