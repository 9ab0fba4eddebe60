// One card: a fall, or all that is open of one kind on one camera.

import { showTime, span } from "../times.js";
import { isUnanswered, labelOf, placeOf, siteOf } from "./state.js";

const rank = (group) => (group.first.low_confidence ? 4 : (group.first.urgent ? 0 : 2) + !group.unanswered.length);

// Falls first; among the like, those that nobody has taken, and then the newest.
export function grouped(cards) {
  const keyOf = (card) => (card.urgent ? card.id : [card.kind, card.camera_id ?? card.camera, card.low_confidence].join());
  const oldestFirst = [...cards].sort((a, b) => a.raised_at.localeCompare(b.raised_at));
  return [...Map.groupBy(oldestFirst, keyOf)]
    .map(([id, members]) => ({ id, members, first: members[0], unanswered: members.filter(isUnanswered) }))
    .reverse()
    .sort((a, b) => rank(a) - rank(b));
}

function standing({ members, first, unanswered, last, isClosed }) {
  if (isClosed) {
    if (last?.resolved_by) return interpolate(gettext("Resolved by %s"), [last.resolved_by]);
    return last ? gettext("Muted") : gettext("Closed");
  }
  if (first.low_confidence) return gettext("To review: low confidence, so no alarm");
  const owners = [...new Set(members.map((card) => card.acknowledged_by).filter(Boolean))].join(", ");
  if (!owners) return gettext("New");
  if (!unanswered.length) return interpolate(gettext("Acknowledged by %s"), [owners]);
  return interpolate(gettext("%s new; the others are with %s"), [unanswered.length, owners]);
}

export function fill(element, group) {
  const { members, first, unanswered, isClosed } = group;
  const part = (selector) => element.querySelector(selector);
  const status = isClosed ? "resolved" : first.low_confidence ? "review" : unanswered.length ? "new" : "acknowledged";
  Object.assign(element.dataset, { kind: first.kind, status });
  element.classList.toggle("urgent", first.urgent);
  element.group = group;

  const listed = `/incidents/?${new URLSearchParams({ camera: first.camera_id ?? "", kind: first.kind })}`;
  part("a").href = members.length > 1 ? listed : `/incidents/${first.id}/`;
  part("a").textContent = labelOf(first) + (members.length > 1 ? ` × ${members.length}` : "");
  const snapshot = first.snapshot ? `/incidents/${first.id}/snapshot.jpg` : "/static/icon.svg";
  if (part("img").getAttribute("src") !== snapshot) part("img").src = snapshot;
  part(".tag").hidden = first.origin !== "demo";
  part(".no-clip").hidden = !members.some((card) => card.no_clip);
  const zones = [...new Set(members.map((card) => card.zone).filter(Boolean))].join(", ");
  part(".camera").textContent = part(".camera").title = placeOf(first, first.camera, zones);
  showTime(part("time"), first.started_at, { brief: true, timeZone: siteOf(first)?.time_zone });
  const endedAt = Math.max(...members.map((card) => Date.parse(card.ended_at)));
  part(".duration").textContent = endedAt
    ? interpolate(gettext("seen for %s"), [span(endedAt - Date.parse(first.started_at))])
    : gettext("ongoing");
  part(".owner").textContent = part(".owner").title = standing(group);

  // A button that no longer applies keeps its place, so that no other slides under a finger.
  const absent = [first.low_confidence ? ["acknowledge", "resolve"] : "confirm", first.urgent && "mute"].flat();
  for (const button of element.querySelectorAll("button")) {
    const isMoot = (button.value === "acknowledge" && !unanswered.length) || (button.value === "mute" && !first.camera_id);
    button.hidden = absent.includes(button.value);
    button.ariaDisabled = Boolean(isClosed || isMoot);
  }
}
