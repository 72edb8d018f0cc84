// Messages that appear over the map for a while.
import { element } from "./dom";
import { icon, iconButton } from "./icons";

const SHOWN_MS = 9000;
const MOST_SHOWN = 3;

type ToastKind = "notice" | "refusal";

export class Toasts {
  readonly element = element("div.toasts", { role: "log", "aria-label": "Messages" });

  clear(kind: ToastKind): void {
    for (const toast of this.element.querySelectorAll(`.${kind}`)) toast.remove();
  }

  show(kind: ToastKind, text: string): void {
    const dismiss = () => toast.remove();
    const toast = element(
      "div.toast.card",
      {},
      icon("warning"),
      element("p", {}, text),
      iconButton("close", "Dismiss", dismiss),
    );
    toast.classList.add(kind);
    this.element.append(toast);
    if (this.element.childElementCount > MOST_SHOWN) this.element.firstElementChild?.remove();
    setTimeout(dismiss, SHOWN_MS);
  }
}
