// Lists of targets under headings that fold. A list that is empty is left out.
import type { Context } from "../ui/context";
import { element, setText } from "../ui/dom";
import { formatNumber } from "../ui/format";
import type { Named } from "../world/frames";
import { type Part, TargetList } from "./rows";

export interface Group {
  title: string;
  entries(): Named[];
  isFolded?: boolean;
}

export class Groups implements Part {
  readonly element = element("div.groups");
  private readonly updates: (() => void)[] = [];

  constructor(context: Context, groups: Group[]) {
    for (const group of groups) {
      let entries: Named[] = [];
      const list = new TargetList(context, () => entries);
      const count = element("span.count");
      const summary = element("summary", {}, group.title, count);
      const details = element("details", { open: !group.isFolded, hidden: true }, summary, list.element);
      this.element.append(details);
      this.updates.push(() => {
        entries = group.entries();
        details.hidden = entries.length === 0;
        setText(count, formatNumber(entries.length));
        list.update();
      });
    }
  }

  update(): void {
    for (const update of this.updates) update();
  }
}
