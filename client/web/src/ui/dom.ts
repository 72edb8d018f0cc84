// The only way in which the viewer makes elements. Strings become text nodes, so users' text is never markup.

export type Child = Node | string | false | undefined;
type Listeners = { [Name in keyof HTMLElementEventMap as `on${Name}`]?: (event: HTMLElementEventMap[Name]) => void };
type Attributes = Listeners | Record<string, string | boolean | undefined | ((event: never) => void)>;

/** `element("button.primary", { title: "Run", onclick }, "Step")`: a tag and its classes, attributes, children. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  selector: Tag | `${Tag}.${string}`,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag as Tag);
  if (classes.length > 0) made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name.slice(2), value as EventListener);
    else if (typeof value === "string") made.setAttribute(name, value);
    else if (value) made.setAttribute(name, "");
  }
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** Leaves an unchanged node alone, so that a selection in it survives and a screen reader stays quiet. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

const shownKeys = new WeakMap<Element, string>();

/** Rebuilds `parent` only when `key` changes, so that focus and clicks survive the frames in between. */
export function fillOnChange(parent: Element, key: unknown, build: () => Child[]): void {
  const text = JSON.stringify(key) ?? "";
  if (shownKeys.get(parent) === text) return;
  shownKeys.set(parent, text);
  fill(parent, ...build());
}

/** A form that never navigates: `submit` runs in its place. */
export function form(selector: `form.${string}`, submit: () => void, ...children: Child[]): HTMLFormElement {
  const onsubmit = (event: Event) => {
    event.preventDefault();
    submit();
  };
  return element<"form">(selector, { onsubmit }, ...children);
}

/** For a button that another takes the place of: the second half of a double click, or a held key, does nothing. */
export function singleClickButton(selector: `button.${string}`, text: string, act: () => unknown): HTMLElement {
  const onclick = (event: MouseEvent) => event.detail <= 1 && act();
  const onkeydown = (event: KeyboardEvent) => event.key === "Enter" && event.repeat && event.preventDefault();
  return element<"button">(selector, { type: "button", onclick, onkeydown }, text);
}

export function themeValue(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
