// Lists of targets, each with its live reading.
import type { Context } from "../ui/context";
import { type Child, element, fillOnChange, setText } from "../ui/dom";
import { formatField, formatNumber } from "../ui/format";
import { icon } from "../ui/icons";
import type { Named } from "../world/frames";
import { doorState, iconOfType, isDoor, titleOf, typeOf } from "../world/kinds";
import type { Station } from "../world/station";

/** A part of the panel that keeps itself up to date. */
export interface Part {
  readonly element: HTMLElement;
  update(): void;
}

const FIRST_ROWS = 8;
const MORE_ROWS = 100;
const LEAST_TREND_KPA = 0.001;

export const section = (title: Child, ...children: Child[]): HTMLElement =>
  element("section", {}, element("h3", {}, title), ...children);

export function targetLink(context: Context, target: string, text?: string): HTMLElement {
  const entry = context.station.catalogue.entries.get(target);
  const onclick = () => context.show(target);
  return element("button.link", { type: "button", onclick }, text ?? (entry ? titleOf(entry) : target));
}

/** The one thing most worth knowing about a target, and whether it is bad news. */
function summary(station: Station, entry: Named): [text: string, isAlarming?: boolean] {
  const fields = station.fields(entry.target);
  const shown = (field: string) => formatField(field, fields.get(field) ?? 0);
  if (entry.kind === "cable") {
    const [supply = 0, demand = 0] = [fields.get("Supply"), fields.get("Demand")];
    return supply > demand || demand === 0 ? [shown("Demand")] : ["short of power", true];
  }
  if (entry.kind === "rocket") return [shown("State")];
  if (entry.kind === "thing" && isDoor(entry.type)) return [doorState(entry.type, fields)];
  if (fields.get("Error")) return ["error", true];
  if (fields.get("On") === 0) return ["off"];
  if (fields.get("Power") === 0) return ["no power", true];
  if (fields.has("Pressure")) {
    const trend = station.history.trend(entry.target, "Pressure");
    const arrow = Math.abs(trend) < LEAST_TREND_KPA ? "" : trend < 0 ? "↓ " : "↑ ";
    return [arrow + shown("Pressure")];
  }
  return [fields.has("On") ? "on" : fields.has("Setting") ? shown("Setting") : ""];
}

/** Shows the first few, and more on request: a real base has thousands. */
export class TargetList implements Part {
  readonly element = element("div.rows");
  private shownCount = FIRST_ROWS;
  private readings: [Named, HTMLElement][] = [];

  constructor(
    private readonly context: Context,
    private readonly entries: () => Named[],
  ) {}

  update(): void {
    const all = this.entries();
    const shown = all.slice(0, all.length <= this.shownCount + 2 ? undefined : this.shownCount);
    fillOnChange(this.element, [shown.map((entry) => [entry.target, titleOf(entry)]), all.length], () => {
      this.readings = shown.map((entry) => [entry, element("span.reading")]);
      const rows = this.readings.map(([entry, reading]) => this.row(entry, reading));
      return [...rows, all.length > shown.length && this.moreButton(all.length - shown.length)];
    });
    for (const [entry, reading] of this.readings) {
      const [text, isAlarming = false] = summary(this.context.station, entry);
      setText(reading, text);
      reading.classList.toggle("alarming", isAlarming);
    }
  }

  private row(entry: Named, reading: HTMLElement): HTMLElement {
    const onclick = () => this.context.show(entry.target);
    const name = element("span.name", {}, titleOf(entry));
    return element("button.row", { type: "button", onclick }, icon(iconOfType(typeOf(entry))), name, reading);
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
