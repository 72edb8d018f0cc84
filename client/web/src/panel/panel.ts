// The panel beside the map, and its tabs. The first holds the overview, or else the inspector.
import type { Context } from "../ui/context";
import { element, fill, setText } from "../ui/dom";
import { sentenceCase } from "../ui/format";
import { Inspector } from "./inspector";
import { NoticeLog } from "./notices";
import { Overview } from "./overview";
import { People } from "./people";
import { powerGroups } from "./power";
import type { Part } from "./rows";

type Tab = "station" | "power" | "people" | "notices";

export class Panel {
  readonly element: HTMLElement;
  readonly notices: NoticeLog;
  readonly people: People;
  private readonly overview: Overview;
  private readonly power: Part;
  private readonly content = element("div.content");
  private readonly alarmCount = element("span.count.alarms-standing", { title: "Alarms" });
  private readonly noticeCount = element("span.count");
  private readonly tabs: Record<Tab, HTMLElement> = {
    station: this.tabButton("station", this.alarmCount),
    power: this.tabButton("power"),
    people: this.tabButton("people"),
    notices: this.tabButton("notices", this.noticeCount),
  };
  private tab: Tab = "station";
  private inspector: Inspector | undefined;
  /** An element that leaves the page forgets how far it was scrolled. */
  private readonly scrollTops = new WeakMap<Element, number>();

  constructor(private readonly context: Context) {
    this.overview = new Overview(context);
    this.power = powerGroups(context);
    this.people = new People(context);
    this.notices = new NoticeLog(context);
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
    if (!this.inspector) return;
    const { tab } = this;
    this.inspect(this.inspector.target);
    this.open(tab);
  }

  focus(): void {
    (this.inspector?.element ?? this.tabs.station).focus();
  }

  open(tab: Tab): void {
    this.tab = tab;
    for (const [name, button] of Object.entries(this.tabs)) button.ariaPressed = String(name === tab);
    const leaving = this.content.firstElementChild;
    const shown = (this.shownPart() ?? this.notices).element;
    if (leaving) this.scrollTops.set(leaving, this.content.scrollTop);
    if (leaving !== shown) fill(this.content, shown);
    this.context.markPower(tab === "power");
    this.update();
    this.content.scrollTop = this.scrollTops.get(shown) ?? 0;
  }

  update(): void {
    setText(this.noticeCount, this.notices.count > 0 ? String(this.notices.count) : "");
    setText(this.alarmCount, String(this.context.station.alarms.length || ""));
    // The inspector goes on behind the other tabs, because it keeps the routes on the map current.
    for (const part of new Set([this.inspector, this.shownPart()])) part?.update();
  }

  /** Undefined for the notices, which are told of each change. */
  private shownPart(): Part | undefined {
    const { inspector, overview, power, people } = this;
    return { station: inspector ?? overview, power, people, notices: undefined }[this.tab];
  }

  private tabButton(tab: Tab, count?: HTMLElement): HTMLElement {
    // A second click on the first tab closes the inspector.
    const onclick = () => (tab === "station" && this.tab === tab ? this.context.show(undefined) : this.open(tab));
    return element("button", { type: "button", onclick }, sentenceCase(tab), count);
  }
}
