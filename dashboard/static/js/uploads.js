// Sends files one by one.
import { refresh } from "./changing.js";
import { byId, element } from "./dom.js";

const form = byId("sending");

// Resolves to the reasons why the file was not taken, or to null if the sending was stopped.
function send(file, bar, stop) {
  const { mostBytes, tooLarge } = form.elements.file.dataset;
  if (file.size > mostBytes) return [tooLarge];
  const fields = new FormData(form);
  fields.set("file", file);
  // Unlike fetch, it tells how much has been sent.
  const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
  request.open("POST", form.action);
  request.setRequestHeader("Accept", "application/json");
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  stop.onclick = () => request.abort();
  request.send(fields);
  return new Promise((resolve) => {
    request.onabort = () => resolve(null);
    request.onloadend = () => resolve(request.response?.errors ?? [gettext("That was not saved. Try again.")]);
  });
}

async function sendAll(event) {
  event.preventDefault();
  const [start, bar, stop] = form.querySelector(".actions").children;
  const showBusy = (isBusy) => (bar.hidden = stop.hidden = !(start.disabled = isBusy));
  byId("refusals").replaceChildren();
  showBusy(true);
  for (const file of [...form.elements.file.files]) {
    const reasons = await send(file, bar, stop);
    if (!reasons) break;
    byId("refusals").append(...reasons.map((reason) => element("li", { textContent: `${file.name}: ${reason}` })));
    await refresh();
  }
  form.elements.file.value = "";
  showBusy(false);
}

if (form) {
  form.elements.file.multiple = true;
  form.addEventListener("submit", sendAll);
}
