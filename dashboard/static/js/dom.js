// Keeps a container's children in step with a list, reusing each item's element.

export class KeyedList {
  elements = new Map();

  constructor(container, template, fill) {
    Object.assign(this, { container, template, fill });
  }

  show(items) {
    const focused = document.activeElement; // moving an element takes its focus away
    const ids = new Set(items.map((item) => item.id));
    for (const [id, element] of this.elements) {
      if (!ids.has(id)) {
        element.remove();
        this.elements.delete(id);
      }
    }
    items.forEach((item, index) => {
      const element = this.elements.get(item.id) ?? this.template.content.firstElementChild.cloneNode(true);
      this.elements.set(item.id, element);
      element.dataset.id = item.id;
      this.fill(element, item);
      const there = this.container.children[index] ?? null;
      if (there !== element) this.container.insertBefore(element, there);
    });
    if (focused !== document.activeElement && this.container.contains(focused)) focused.focus({ preventScroll: true });
  }
}

export const byId = (id) => document.getElementById(id);

export function showState(element, state, text) {
  element.dataset.state = state;
  if (element.textContent !== text) element.textContent = text;
}

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}
