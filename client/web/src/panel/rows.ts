// Lists of targets, each with its live reading.
import type { Context } from "../ui/context";
import { type Child, element, fillOnChange, setText } from "../ui/dom";
import { formatNumber } from "../ui/format";
import { icon } from "../ui/icons";
import type { Named } from "../world/frames";
import { iconOf, titleOf } from "../world/kinds";
import { details, reading } from "../world/summaries";

/** A part of the panel that keeps itself up to date. */
export interface Part {
  readonly element: HTMLElement;
  update(): void;
}

const FIRST_ROWS = 8;
const MORE_ROWS = 100;

export const section = (title: Child, ...children: Child[]): HTMLElement =>
  element("section", {}, element("h3", {}, title), ...children);

export function targetLink(context: Context, target: string, text?: string): HTMLElement {
  const entry = context.station.catalogue.entries.get(target);
  const onclick = () => context.show(target);
  return element("button.link", { type: "button", onclick }, text ?? (entry ? titleOf(entry) : target));
}

/** Shows the first few, and more on request: a real base has thousands. */
export class TargetList implements Part {
  readonly element = element("div.rows");
  private shownCount = FIRST_ROWS;
  private rows: Part[] = [];

  constructor(
    private readonly context: Context,
    private readonly entries: () => Named[],
  ) {}

  update(): void {
    const all = this.entries();
    const shown = all.slice(0, all.length <= this.shownCount + 2 ? undefined : this.shownCount);
    const { catalogue } = this.context.station;
    // Not the entries themselves, as a pipe network's lists thousands of pieces.
    const keys = shown.map((entry) =>
      entry.kind === "thing" ? entry : [entry.target, catalogue.colourOf(entry.target)],
    );
    fillOnChange(this.element, [keys, all.length], () => {
      this.rows = shown.map((entry) => this.row(entry));
      const hiddenCount = all.length - shown.length;
      return [...this.rows.map((row) => row.element), hiddenCount > 0 && this.moreButton(hiddenCount)];
    });
    for (const row of this.rows) row.update();
  }

  private row(entry: Named): Part {
    const { station } = this.context;
    const onclick = () => this.context.show(entry.target);
    const value = element("span.reading");
    const lines = details(station, entry).map(() => element("small"));
    const heading = element("span.spread", {}, element("span.name", {}, titleOf(entry)), value);
    const names = element("span.names", {}, heading, ...lines);
    const symbol = icon(iconOf(station.catalogue, entry));
    const colour = station.catalogue.colourOf(entry.target);
    if (colour) symbol.style.color = `var(--${colour})`;
    const update = () => {
      const [text, isAlarming = false] = reading(station, entry);
      setText(value, text);
      value.classList.toggle("alarming", isAlarming);
      const texts = details(station, entry);
      for (const [index, line] of lines.entries()) setText(line, texts[index] ?? "");
    };
    return { element: element("button.row", { type: "button", onclick }, symbol, names), update };
  }

  private moreButton(hiddenCount: number): HTMLElement {
    const onclick = () => {
      const firstNew = this.shownCount;
      this.shownCount += MORE_ROWS;
      this.update();
      (this.element.children[firstNew] as HTMLElement | undefined)?.focus();
    };
    return element("button.row.more", { type: "button", onclick }, `${formatNumber(hiddenCount)} more…`);
  }
}
