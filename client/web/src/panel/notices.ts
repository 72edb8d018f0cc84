// The notices that the server has given, newest first.
import { element } from "../ui/dom";
import { formatNumber, sentenceCase } from "../ui/format";
import type { Notice } from "../world/frames";

const MOST_KEPT = 200;

export class NoticeLog {
  readonly element = element("ol.notices", { "aria-label": "Notices" });
  private readonly shown = new Map<string, HTMLElement>();
  private tick = 0;

  get count(): number {
    return this.shown.size;
  }

  /** Returns those that are new: every snapshot repeats the last few. */
  add(notices: Notice[], tick: number): Notice[] {
    // A server that has started afresh will give its notices again, when their time comes.
    if (tick < this.tick) this.keepNewest(0);
    this.tick = tick;

    const added: Notice[] = [];
    for (const notice of notices) {
      const key = `${notice.code} ${notice.text}`;
      if (this.shown.has(key)) continue;
      const when = element("span", {}, `tick ${formatNumber(notice.tick)}`);
      const item = element(
        "li",
        {},
        element("h3.spread", {}, sentenceCase(notice.code), when),
        element("p", {}, notice.text),
      );
      this.shown.set(key, item);
      this.element.prepend(item);
      added.push(notice);
    }
    this.keepNewest(MOST_KEPT);
    return added;
  }

  private keepNewest(count: number): void {
    for (const [key, item] of this.shown) {
      if (this.shown.size <= count) return;
      item.remove();
      this.shown.delete(key);
    }
  }
}
