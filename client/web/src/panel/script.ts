// A housing's script, with its current line, its error and its registers. An admin can load another.
import type { Script } from "../net/replies";
import type { Context } from "../ui/context";
import { element, fillOnChange, form, setText } from "../ui/dom";
import { formatNumber } from "../ui/format";
import type { Fields } from "../world/replica";
import { isRegister } from "./fields";
import { section } from "./rows";

const REGISTER_NAMES = new Map([
  ["r16", "sp"],
  ["r17", "ra"],
]);

function codeLine(text: string): HTMLElement {
  const comment = text.includes("#") ? text.indexOf("#") : text.length;
  const code = text.slice(0, comment);
  return element(
    "li",
    {},
    element(code.trim().endsWith(":") ? "b" : "span", {}, code),
    element("i", {}, text.slice(comment)),
  );
}

export class ScriptView {
  readonly element: HTMLElement;
  private readonly error = element("p.problem", { role: "alert" });
  private readonly lines = element("ol.code", { tabindex: "0", "aria-label": "Script" });
  private readonly registers = element("div.registers");
  private readonly values = new Map<string, HTMLElement>();
  private readonly text = element("textarea.code", { "aria-label": "Script text", spellcheck: "false", wrap: "off" });
  private readonly refusal = element("p.problem", { role: "alert" });
  private readonly editButton = element("button.link", { type: "button", onclick: () => this.edit(true) }, "Edit");
  private readonly editor: HTMLElement;
  private source = "";

  constructor(
    private readonly context: Context,
    private readonly target: string,
    private readonly plot: (field: string) => void,
  ) {
    const file = element("input", { type: "file", hidden: true, onchange: () => this.readFile(file) });
    this.editor = form(
      "form.script-editor",
      () => void this.load(),
      this.text,
      this.refusal,
      element(
        "div.actions",
        {},
        element("button.primary", {}, "Load script"),
        element("button.plain", { type: "button", onclick: () => file.click() }, "Open a file…"),
        element("button.plain", { type: "button", onclick: () => this.edit(false) }, "Cancel"),
        file,
      ),
    );
    this.editor.hidden = true;
    const heading = element("span.spread", {}, "Script", context.link.isAdmin && this.editButton);
    this.element = element(
      "div",
      {},
      section(heading, this.error, this.lines, context.link.isAdmin && this.editor),
      section("Registers", this.registers),
    );
  }

  show({ source, line, error_text }: Script, fields: Fields): void {
    this.source = source ?? "";
    setText(this.error, error_text ?? "");
    fillOnChange(this.lines, source, () => (source ? source.trimEnd().split(/\r?\n/).map(codeLine) : []));
    this.lines.classList.toggle("failed", Boolean(error_text));
    this.markLine(this.lines.children[line ?? -1] as HTMLElement | undefined);

    const registers = [...fields].filter(([field]) => isRegister(field));
    fillOnChange(this.registers, registers.length, () => registers.map(([field]) => this.register(field)));
    for (const [field, value] of registers) {
      const output = this.values.get(field);
      if (!output) continue;
      setText(output, Number.isInteger(value) && Math.abs(value) < 1e12 ? String(value) : formatNumber(value));
      output.title = String(value);
    }
  }

  private markLine(current: HTMLElement | undefined): void {
    const { lines } = this;
    const marked = lines.querySelector("[aria-current]") ?? undefined;
    if (marked === current) return;
    marked?.removeAttribute("aria-current");
    if (!current) return;
    current.ariaCurrent = "step";
    // It follows the line, but not while someone is reading.
    const top = current.offsetTop - lines.scrollTop;
    const isHidden = top < 0 || top + current.offsetHeight > lines.clientHeight;
    if (isHidden && !(marked && lines.matches(":hover, :focus")))
      lines.scrollTop = current.offsetTop - lines.clientHeight / 2;
  }

  private register(field: string): HTMLElement {
    const value = element("span");
    this.values.set(field, value);
    const name = element("span.unit", {}, REGISTER_NAMES.get(field) ?? field);
    return element("button", { type: "button", title: `Plot ${field}`, onclick: () => this.plot(field) }, name, value);
  }

  private edit(isEditing: boolean): void {
    this.editor.hidden = !isEditing;
    this.lines.hidden = isEditing;
    this.editButton.hidden = isEditing;
    this.text.value = this.source;
    setText(this.refusal, "");
    (isEditing ? this.text : this.editButton).focus();
  }

  private async readFile(input: HTMLInputElement): Promise<void> {
    this.text.value = (await input.files?.[0]?.text()) ?? this.text.value;
    input.value = "";
  }

  /** A refusal stays beside the text that it is about. */
  private async load(): Promise<void> {
    try {
      await this.context.link.call("program", this.target, this.text.value);
      this.edit(false);
    } catch (error) {
      setText(this.refusal, (error as Error).message);
    }
  }
}
