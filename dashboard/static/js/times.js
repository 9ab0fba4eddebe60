// The server speaks UTC; people read the time of their own computer.

const full = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

export function showTime(element, iso, { brief = false } = {}) {
  const at = new Date(iso);
  const today = at.toDateString() === new Date().toDateString();
  element.dateTime = iso;
  element.textContent = (brief && today ? clock : full).format(at);
}

for (const element of document.querySelectorAll("time[datetime]")) showTime(element, element.dateTime);
