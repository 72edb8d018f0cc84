// A target's fields. Each name plots its field, and those that the user may write have a switch or a box.
import type { Context } from "../ui/context";
import { element, fillOnChange, form, setText } from "../ui/dom";
import { formatField, isShare, unitOf } from "../ui/format";
import type { Fields } from "../world/replica";
import { NumberBox } from "./number-box";

const SWITCHES = new Set(["On", "Open", "Lock", "Activate"]);

export const isRegister = (field: string): boolean => /^r\d+$/.test(field);

export class FieldTable {
  readonly element = element("div.fields");
  private readonly setters = new Map<string, (value: number) => void>();
  private readonly names = new Map<string, HTMLElement>();
  /** Of 28 species, most are absent. One that has been seen keeps its row, so that the table does not jump. */
  private readonly sharesSeen = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly target: string,
    private readonly plot: (field: string) => void,
  ) {}

  show(fields: Fields, writable: string[], plotted: string | undefined): void {
    for (const [field, value] of fields) if (isShare(field) && value !== 0) this.sharesSeen.add(field);
    const shown = [...fields.keys()].filter(
      (field) => !isRegister(field) && (!isShare(field) || this.sharesSeen.has(field)),
    );
    fillOnChange(this.element, [shown, writable], () =>
      shown.map((field) => this.row(field, writable.includes(field))),
    );
    for (const [field, value] of fields) this.setters.get(field)?.(value);
    for (const [field, name] of this.names) name.ariaPressed = String(field === plotted);
  }

  private row(field: string, isWritable: boolean): HTMLElement {
    const onclick = () => this.plot(field);
    const name = element("button.field-name", { type: "button", title: `Plot ${field}`, onclick }, field);
    this.names.set(field, name);
    const value = !isWritable ? this.reading(field) : SWITCHES.has(field) ? this.toggle(field) : this.editor(field);
    return element("div.field", {}, name, value);
  }

  private write(field: string, value: number | string): Promise<boolean> {
    return this.context.command("set", `${this.target}.${field}`, value);
  }

  private reading(field: string): HTMLElement {
    const output = element("output", { "aria-label": field, "aria-live": "off" });
    this.setters.set(field, (value) => {
      setText(output, formatField(field, value));
      output.title = String(value);
    });
    return output;
  }

  private toggle(field: string): HTMLElement {
    // A click that comes before the last one is answered goes on from where that one leads.
    let asked: { isOn: boolean } | undefined;
    const onclick = async () => {
      const request = { isOn: !(asked?.isOn ?? button.ariaChecked === "true") };
      asked = request;
      if (await this.write(field, Number(request.isOn))) button.ariaChecked = String(request.isOn);
      if (asked === request) asked = undefined;
    };
    const button = element("button.switch", { type: "button", role: "switch", "aria-label": field, onclick });
    this.setters.set(field, (value) => {
      button.ariaChecked = String(value !== 0);
    });
    return button;
  }

  /** The server reads the text, so that names such as `Down` work, and its refusal names the fault. */
  private editor(field: string): HTMLElement {
    const box = new NumberBox(field, (text) => this.write(field, text));
    this.setters.set(field, (value) => box.show(value));
    const unit = unitOf(field) !== "" && element("span.unit", {}, unitOf(field));
    return form("form.editor", () => void box.submit(), box.input, unit);
  }
}
