// A housing's script, with the lines that ran, its error and its registers. A player can load another.
import type { Script } from "../net/replies";
import { KeptDraft } from "../script/drafts";
import { ScriptEditor } from "../script/editor";
import type { Context } from "../ui/context";
import { element, fillOnChange, setText } from "../ui/dom";
import { counted, formatExact } from "../ui/format";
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
  private readonly caption = element("p.caption");
  private readonly registers = element("div.registers");
  private readonly registerSection = section("Registers", this.registers);
  private readonly values = new Map<string, HTMLElement>();
  private readonly editButton = element("button.link", { type: "button", onclick: () => this.edit(true) }, "Edit");
  private readonly kept: KeptDraft;
  private editor: ScriptEditor | undefined;
  private source = "";
  private hasBeenShown = false;

  constructor(
    private readonly context: Context,
    private readonly target: string,
    private readonly plot: (field: string) => void,
  ) {
    this.kept = new KeptDraft(context.station.catalogue.world?.name ?? "", target);
    const heading = element("span.spread", {}, "Script", context.link.rights.may("program") && this.editButton);
    this.element = element("div", {}, section(heading, this.error, this.lines, this.caption), this.registerSection);
  }

  show({ source, line, error_text, lines, bindings = {} }: Script, fields: Fields): void {
    this.element.hidden = line === undefined; // it has a slot for a chip, but the server runs none there
    this.source = source ?? "";
    if (!this.hasBeenShown && this.context.link.rights.may("program") && this.kept.get()) void this.edit(false);
    this.hasBeenShown = true;
    this.showEditing();
    setText(this.error, error_text ?? "");
    fillOnChange(this.lines, source, () => (source ? source.trimEnd().split(/\r?\n/).map(codeLine) : []));
    this.lines.classList.toggle("failed", Boolean(error_text));
    this.markLine(this.lines.children[line ?? -1] as HTMLElement | undefined);

    this.markRun(lines);
    this.registerSection.hidden = !source;

    const aliasesOf = (field: string) => Object.keys(bindings).filter((alias) => bindings[alias] === field);
    const registers = [...fields].filter(([field]) => isRegister(field));
    fillOnChange(this.registers, [registers.length, bindings], () =>
      registers.map(([field]) => this.register(field, aliasesOf(field))),
    );
    for (const [field, value] of registers) {
      const output = this.values.get(field);
      if (!output) continue;
      setText(output, formatExact(value));
      output.title = String(value);
    }
  }

  dispose(): void {
    this.editor?.dispose();
  }

  private markRun(numbers: Script["lines"]): void {
    const ran = new Set(numbers);
    for (const [number, line] of [...this.lines.children].entries()) line.classList.toggle("ran", ran.has(number));
    const caption =
      ran.size > 0 ? `${counted(ran.size, "line")} ran in the last tick.` : "No line ran in the last tick.";
    setText(this.caption, numbers && this.source ? caption : "");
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

  private register(field: string, aliases: string[]): HTMLElement {
    const value = element("span");
    this.values.set(field, value);
    const own = REGISTER_NAMES.get(field) ?? field;
    const others = aliases.filter((alias) => alias !== own).join(", ");
    const name = element("span.unit", {}, own);
    const alias = others !== "" && element("span.alias", { title: others }, others);
    return element(
      "button",
      { type: "button", title: `Plot ${field}`, onclick: () => this.plot(field) },
      name,
      alias,
      value,
    );
  }

  /** The running script makes way for the editor, unless it is news to the one who is editing. */
  private showEditing(): void {
    this.lines.hidden = this.editor !== undefined && !this.editor.isOutdatedBy(this.source);
    this.caption.hidden = this.lines.hidden;
    this.editButton.hidden = this.editor !== undefined;
  }

  private async edit(takesFocus: boolean): Promise<void> {
    const draft = this.kept.get() ?? { text: this.source, base: this.source };
    const editor = new ScriptEditor(this.context, this.target, draft, this.kept, () => this.closeEditor());
    this.editor = editor;
    this.lines.before(editor.element);
    this.showEditing();
    try {
      await editor.open(takesFocus);
    } catch (error) {
      this.closeEditor();
      this.context.complain(`The editor could not be opened. ${(error as Error).message}`);
    }
  }

  private closeEditor(): void {
    this.editor?.dispose();
    this.editor?.element.remove();
    this.editor = undefined;
    this.showEditing();
    this.editButton.focus();
  }
}
