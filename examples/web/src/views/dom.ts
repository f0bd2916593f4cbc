/** Makes an element. Strings become text nodes, so nothing that a user wrote is ever read as HTML. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function byId<Element extends HTMLElement>(id: string): Element {
  return document.getElementById(id) as Element;
}

/** Listens to a group of radio buttons. */
export function onChoice<Value extends string>(id: string, chosen: (value: Value) => void): void {
  byId(id).addEventListener("change", ({ target }) => chosen((target as HTMLInputElement).value as Value));
}

/** Picks a radio button, as the user would. */
export function choose(id: string, value: string): void {
  byId(id).querySelector<HTMLElement>(`[value="${value}"]`)?.click();
}

export function download(name: string, data: object): void {
  const href = URL.createObjectURL(new Blob([JSON.stringify(data, null, 2)], { type: "application/json" }));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** A double click or a held key presses a button once, since the first press may change what is under it. */
export function ignoreRepeats(): void {
  const ignore = (event: Event) => {
    if (!(event.target as Element).closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => event.detail > 1 && ignore(event), true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && ignore(event), true);
}

/** Sets an element's children, but leaves those that are equal, and with them any selection or scrolling. */
export function update(parent: HTMLElement, children: HTMLElement[]): boolean {
  let hasChanged = parent.children.length > children.length;
  while (parent.children.length > children.length) parent.lastElementChild?.remove();
  for (const [index, child] of children.entries()) {
    const old = parent.children[index];
    if (old?.isEqualNode(child)) continue;
    if (old) old.replaceWith(child);
    else parent.append(child);
    hasChanged = true;
  }
  return hasChanged;
}
