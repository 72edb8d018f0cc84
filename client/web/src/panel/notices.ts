// The server's notices and admins' announcements, newest first.
import type { Announcement } from "../net/replies";
import type { Context } from "../ui/context";
import { element } from "../ui/dom";
import { formatGameTime, formatNumber, sentenceCase } from "../ui/format";
import type { Notice } from "../world/frames";
import { targetLink } from "./rows";

const MOST_KEPT = 200;

export class NoticeLog {
  readonly element = element("ol.notices", { "aria-label": "Notices" });
  private readonly shown = new Map<string, { item: HTMLElement; tick: number }>();

  constructor(private readonly context: Context) {}

  get count(): number {
    return this.shown.size;
  }

  /** Forgets the notices of ticks that have been undone. They are given again if their time comes again. */
  forgetAfter(tick: number): void {
    for (const [key, notice] of this.shown) if (notice.tick > tick) this.remove(key);
  }

  clear(): void {
    this.keepNewest(0);
  }

  /** Returns those that are new: every snapshot repeats the last few. */
  add(notices: Notice[]): Notice[] {
    const added: Notice[] = [];
    for (const notice of notices) {
      const key = `${notice.id} ${notice.code} ${notice.text}`;
      if (this.shown.has(key)) continue;
      const when = element("span", {}, `${formatGameTime(notice.tick)} · tick ${formatNumber(notice.tick)}`);
      const item = element(
        "li",
        {},
        element("h3.spread", {}, sentenceCase(notice.code), when),
        element("p", {}, notice.text),
        notice.target !== "world" && targetLink(this.context, notice.target),
      );
      this.shown.set(key, { item, tick: notice.tick });
      this.element.prepend(item);
      added.push(notice);
    }
    this.keepNewest(MOST_KEPT);
    return added;
  }

  announce({ user, text, time }: Announcement): void {
    const { tick } = this.context.station.replica;
    this.add([{ id: time, code: "announcement", text: `${user}: ${text}`, tick, target: "world" }]);
  }

  private keepNewest(count: number): void {
    for (const key of this.shown.keys()) if (this.shown.size > count) this.remove(key);
  }

  private remove(key: string): void {
    this.shown.get(key)?.item.remove();
    this.shown.delete(key);
  }
}
