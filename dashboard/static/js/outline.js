// Draws a zone's outline by pointer or keyboard. The text field holds it, in percent.

import { byId, shape } from "./dom.js";
import { shadeTooSmall } from "./still.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP = 2.5;
const FINE_STEP = 0.5;
const SNAP = 1.5; // to the picture's edge, so that a mask leaves no sliver
const form = byId("zone");
const field = form.elements.outline;
const editor = byId("editor");
const handles = byId("corners");
const earlier = [];
let cursor = [50, 50];
let dragged = null;

const within = (value) => Math.round(10 * Math.min(100, Math.max(0, value))) / 10;
const snapped = (value) => within(value < SNAP ? 0 : value > 100 - SNAP ? 100 : value);
const read = () => [...field.value.matchAll(/([\d.]+),\s*([\d.]+)/g)].map(([, x, y]) => [+x || 0, +y || 0]);

function place(circle, [x, y]) {
  circle.setAttribute("cx", `${x}%`);
  circle.setAttribute("cy", `${y}%`);
}

function draw() {
  const corners = read();
  while (handles.children.length > corners.length) handles.lastChild.remove();
  corners.forEach((corner, index) => {
    const handle = handles.children[index] ?? handles.appendChild(shape("circle", { r: 7, tabindex: 0, role: "button" }));
    handle.ariaLabel = interpolate(gettext("Corner %s: %s across, %s down"), [index + 1, ...corner]);
    place(handle, corner);
  });
  place(byId("cursor"), cursor);
  const data = new FormData(form);
  const kind = data.get("kind");
  byId("outline").setAttribute("points", corners.join(" "));
  Object.assign(byId("outline").dataset, { zone: kind, gear: kind === "gear" ? data.getAll("required_gear").join(" ") : "" });
  for (const part of form.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(kind);
  shadeTooSmall();
}

function write(corners, { undoable = true } = {}) {
  if (undoable) earlier.push(field.value);
  field.value = corners.join(" ");
  draw();
}

function under({ clientX, clientY }) {
  const { left, top, width, height } = editor.getBoundingClientRect();
  return [snapped((100 * (clientX - left)) / width), snapped((100 * (clientY - top)) / height)];
}

const indexOf = (target) => [...handles.children].indexOf(target);

editor.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  const corners = read();
  dragged = indexOf(event.target);
  if (dragged < 0) dragged = corners.push(under(event)) - 1;
  write(corners);
  editor.setPointerCapture(event.pointerId);
});

editor.addEventListener("pointermove", (event) => {
  if (dragged !== null) write(read().with(dragged, under(event)), { undoable: false });
});

editor.addEventListener("lostpointercapture", () => (dragged = null));

editor.addEventListener("keydown", (event) => {
  const [index, corners, arrow] = [indexOf(event.target), read(), ARROWS[event.key]];
  const moved = (point) => point.map((value, axis) => within(value + arrow[axis] * (event.shiftKey ? FINE_STEP : STEP)));
  if (arrow && index < 0) cursor = moved(cursor);
  else if (arrow) write(corners.with(index, moved(corners[index])));
  else if (index < 0 && ["Enter", " "].includes(event.key)) write([...corners, cursor]);
  else if (["Delete", "Backspace"].includes(event.key)) {
    if (index === corners.length - 1) editor.focus();
    write(corners.toSpliced(index, 1));
  } else return;
  event.preventDefault();
  draw();
});

byId("undo").addEventListener("click", () => {
  field.value = earlier.pop() ?? field.value;
  draw();
});
byId("clear").addEventListener("click", () => write([]));
byId("whole").addEventListener("click", () => write([[0, 0], [100, 0], [100, 100], [0, 100]]));
form.addEventListener("input", draw);
draw();
