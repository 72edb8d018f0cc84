// The panel beside the map: the overview or the inspector on one tab, and notices on the other.
import type { Context } from "../ui/context";
import { element, fill, setText } from "../ui/dom";
import { Inspector } from "./inspector";
import { NoticeLog } from "./notices";
import { Overview } from "./overview";

type Tab = "station" | "notices";

export class Panel {
  readonly element: HTMLElement;
  readonly notices = new NoticeLog();
  private readonly overview: Overview;
  private readonly content = element("div.content");
  private readonly noticeCount = element("span.count");
  private readonly tabs: Record<Tab, HTMLElement> = {
    station: element("button", { type: "button", onclick: () => this.stationClicked() }, "Station"),
    notices: element("button", { type: "button", onclick: () => this.open("notices") }, "Notices", this.noticeCount),
  };
  private tab: Tab = "station";
  private inspector: Inspector | undefined;
  /** An element that leaves the page forgets how far it was scrolled. */
  private readonly scrollTops = new WeakMap<Element, number>();

  constructor(private readonly context: Context) {
    this.overview = new Overview(context);
    this.element = element("aside.panel", {}, element("nav", {}, ...Object.values(this.tabs)), this.content);
    this.open("station");
  }

  inspect(target: string | undefined): void {
    const hadFocus = this.content.contains(document.activeElement);
    this.inspector?.dispose();
    this.inspector = target === undefined ? undefined : new Inspector(this.context, target);
    this.open("station");
    if (hadFocus) this.focus();
  }

  /** Call when the role changes, and so the controls do; or when the world is another. */
  rebuild(): void {
    if (this.inspector) this.inspect(this.inspector.target);
  }

  focus(): void {
    (this.inspector?.element ?? this.tabs.station).focus();
  }

  open(tab: Tab): void {
    this.tab = tab;
    for (const [name, button] of Object.entries(this.tabs)) button.ariaPressed = String(name === tab);
    const leaving = this.content.firstElementChild;
    const shown = (tab === "notices" ? this.notices : (this.inspector ?? this.overview)).element;
    if (leaving) this.scrollTops.set(leaving, this.content.scrollTop);
    if (leaving !== shown) fill(this.content, shown);
    this.update();
    this.content.scrollTop = this.scrollTops.get(shown) ?? 0;
  }

  update(): void {
    setText(this.noticeCount, this.notices.count > 0 ? String(this.notices.count) : "");
    // The inspector goes on behind the notices, because it keeps the routes on the map current.
    if (this.inspector) this.inspector.update();
    else if (this.tab === "station") this.overview.update();
  }

  private stationClicked(): void {
    if (this.tab === "station") this.context.show(undefined);
    else this.open("station");
  }
}
