// Keys that work anywhere on the page but in a box that takes typing.

export interface Shortcut {
  /** Each key, as KeyboardEvent names it, and what it runs. */
  keys: Record<string, () => unknown>;
  does: string;
  /** The method that it calls, if not everyone may. */
  needs?: string;
}

export function followKeys(shortcuts: Shortcut[]): void {
  const actions = new Map(shortcuts.flatMap(({ keys }) => Object.entries(keys)));
  document.addEventListener("keydown", (event) => {
    // AltGr, which some layouts need for brackets, arrives as Ctrl and Alt together.
    if (event.metaKey || event.ctrlKey !== event.altKey || document.querySelector("dialog[open]")) return;
    const target = event.composedPath()[0] as HTMLElement;
    if (target.getRootNode() !== document) return; // the script editor, which has keys of its own
    if (target.matches("input, textarea, select")) {
      if (event.key === "Escape") target.blur();
      return;
    }
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const action = actions.get(key === "=" ? "+" : key);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
