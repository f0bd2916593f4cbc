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

export function scrollToEnd(element: HTMLElement): void {
  element.scrollTop = element.scrollHeight;
}

export function download(name: string, data: object): void {
  const href = URL.createObjectURL(new Blob([JSON.stringify(data, null, 2)], { type: "application/json" }));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function countMemories(count: number): string {
  return count === 1 ? "1 memory" : `${count} memories`;
}
