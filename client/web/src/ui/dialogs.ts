// The request for a token, and the list of keys.
import { type Child, element, form, setText } from "./dom";
import { iconButton } from "./icons";

export class TokenPrompt {
  private readonly input = element("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    "aria-label": "Token",
  });
  private readonly refusal = element("p.problem", { role: "alert" });
  readonly element: HTMLElement;

  constructor(entered: (token: string) => void) {
    const submit = () => {
      entered(this.input.value.trim());
      this.input.value = "";
      setText(this.refusal, "");
    };
    const prompt = form(
      "form.card",
      submit,
      element("h2", {}, "This server needs a token"),
      element("p", {}, "Ask whoever runs it for the observer token. It stays in this tab."),
      this.refusal,
      element("div.actions", {}, this.input, element("button.primary", {}, "Connect")),
    );
    this.element = element("div.token-prompt", { hidden: true }, prompt);
  }

  setShown(isShown: boolean): void {
    if (this.element.hidden !== isShown) return;
    this.element.hidden = !isShown;
    if (isShown) this.input.focus();
  }

  setRefused(wasRefused: boolean): void {
    setText(this.refusal, wasRefused ? "The server refused that token." : "");
  }
}

export type KeyHelp = [keys: string[], does: string];

export function showKeys(rows: KeyHelp[]): void {
  const row = ([keys, does]: KeyHelp): Child[] => [
    element("dt", {}, ...keys.map((key) => element("kbd", {}, key))),
    element("dd", {}, does),
  ];
  const dialog: HTMLDialogElement = element(
    "dialog.card",
    { "aria-label": "Keys", onclose: () => dialog.remove() },
    element(
      "h2.spread",
      {},
      "Keys",
      iconButton("close", "Close", () => dialog.close()),
    ),
    element("dl.facts", {}, ...rows.flatMap(row)),
    element("a.link", { href: "licences.txt", target: "_blank" }, "Licences of the packages in this page"),
  );
  document.body.append(dialog);
  dialog.showModal();
}
