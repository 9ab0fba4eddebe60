// Times are those of the site. Where its clocks differ from the reader's, they say so.

export function showTime(element, iso, { timeZone, brief = false } = {}) {
  const at = new Date(iso);
  const format = (date, options) => date.toLocaleString(undefined, { timeZone: timeZone || undefined, ...options });
  const today = format(at, { dateStyle: "short" }) === format(new Date(), { dateStyle: "short" });
  const timeStyle = format(at) === at.toLocaleString() ? "medium" : "long";
  element.dateTime = iso;
  element.textContent = format(at, brief && today ? { timeStyle } : { dateStyle: "medium", timeStyle });
}

for (const element of document.querySelectorAll("time[datetime]")) {
  showTime(element, element.dateTime, { timeZone: element.dataset.zone });
}
