// The alarms that stand, newest first. Each leads to its target, whose inspector says why.
import type { Context } from "../ui/context";
import { element, fillOnChange } from "../ui/dom";
import { formatGameTime, formatNumber, sentenceCase } from "../ui/format";
import { icon } from "../ui/icons";
import type { Notice } from "../world/frames";
import type { Part } from "./rows";

const FIRST_SHOWN = 4;
const MORE_SHOWN = 50;

export class AlarmList implements Part {
  readonly element = element("div.alarms", { role: "group", "aria-label": "Alarms" });
  private shownCount = FIRST_SHOWN;

  /** With `target`, only its own. */
  constructor(
    private readonly context: Context,
    private readonly target?: string,
  ) {}

  update(): void {
    const all = this.context.station.alarms.filter(({ target }) => target === (this.target ?? target));
    const shown = all.slice(-this.shownCount).reverse();
    const onclick = () => {
      this.shownCount += MORE_SHOWN;
      this.update();
    };
    const hiddenCount = all.length - shown.length;
    fillOnChange(this.element, [shown, hiddenCount], () => [
      ...shown.map((alarm) => this.row(alarm)),
      hiddenCount > 0 && element("button.row.more", { type: "button", onclick }, `${formatNumber(hiddenCount)} more…`),
    ]);
  }

  private row({ code, target, text, tick }: Notice): HTMLElement {
    const since = element("span.unit", {}, `since ${formatGameTime(tick)}`);
    const heading = element("span.spread", {}, element("b.alarming", {}, sentenceCase(code)), since);
    const words = element("span.names", {}, heading, element("span.text", {}, text));
    const onclick = () => this.context.show(target);
    return element("button.row.alarm", { type: "button", onclick }, icon("warning"), words);
  }
}
