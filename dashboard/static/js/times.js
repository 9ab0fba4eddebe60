// Times are those of the site. Where its clocks differ from the reader's, they say so.

const language = document.documentElement.lang;
// The reader's own way of writing dates, if it is in the page's language.
const locale = navigator.languages.find((tag) => tag.slice(0, 2) === language.slice(0, 2)) ?? language;
const formats = new Map();

function format(at, options) {
  const key = JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.DateTimeFormat(locale, options));
  return formats.get(key).format(at);
}

export function timeText(iso, { timeZone, brief = false } = {}) {
  const at = new Date(iso);
  const atSite = (date, options) => format(date, { timeZone: timeZone || undefined, ...options });
  const today = atSite(at, { dateStyle: "short" }) === atSite(new Date(), { dateStyle: "short" });
  const whole = { dateStyle: "short", timeStyle: "short" };
  const isLocal = atSite(at, whole) === format(at, whole);
  if (!brief) return atSite(at, { dateStyle: "medium", timeStyle: isLocal ? "medium" : "long" });
  const day = today ? {} : { month: "short", day: "numeric" };
  return atSite(at, { ...day, hour: "numeric", minute: "2-digit", timeZoneName: isLocal ? undefined : "short" });
}

export function showTime(element, iso, options) {
  element.dateTime = iso;
  element.textContent = timeText(iso, options);
}

export function span(ms) {
  const seconds = Math.floor(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours) return interpolate(gettext("%s h %s min"), [hours, minutes]);
  return minutes ? interpolate(gettext("%s min %s s"), [minutes, seconds % 60]) : interpolate(gettext("%s s"), [seconds]);
}

export function showTimes(within) {
  for (const element of within.querySelectorAll("time[datetime]")) {
    showTime(element, element.dateTime, { timeZone: element.dataset.zone });
  }
}

showTimes(document);
