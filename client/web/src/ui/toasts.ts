// Messages that appear over the map for a while.
import { element } from "./dom";
import { icon, iconButton } from "./icons";

const SHOWN_MS = 9000;
const MOST_SHOWN = 3;

const ICONS = { notice: "warning", refusal: "warning", announcement: "speech", deed: "person" } as const;
type ToastKind = keyof typeof ICONS;

export class Toasts {
  readonly element = element("div.toasts", { role: "log", "aria-label": "Messages" });

  clear(kind: ToastKind): void {
    for (const toast of this.element.querySelectorAll(`.${kind}`)) toast.remove();
  }

  /** A click on its text runs `follow`. */
  show(kind: ToastKind, text: string, follow?: () => void): void {
    const dismiss = () => toast.remove();
    const toast = element(
      "div.toast.card",
      {},
      icon(ICONS[kind]),
      element("p", {}, follow ? element("button", { type: "button", onclick: follow }, text) : text),
      iconButton("close", "Dismiss", dismiss),
    );
    toast.classList.add(kind);
    this.element.append(toast);
    if (this.element.childElementCount > MOST_SHOWN) this.element.firstElementChild?.remove();
    setTimeout(dismiss, SHOWN_MS);
  }
}
