// What the panel shows while nothing is picked: the alarms that stand, and the station's contents, by kind.
import type { Context } from "../ui/context";
import { element } from "../ui/dom";
import type { Catalogue } from "../world/catalogue";
import type { Named } from "../world/frames";
import { isAnonymous } from "../world/kinds";
import { AlarmList } from "./alarms";
import { Groups } from "./groups";
import { type Part, TargetList } from "./rows";

const CAVES = "Caves and empty rooms";
const STAND_INS = "Not simulated";
const GROUPS = ["Rooms", CAVES, "Pipe networks", "Doors", "Chips", "Devices", STAND_INS, "Rockets"] as const;
type Group = (typeof GROUPS)[number];

function groupOf(catalogue: Catalogue, entry: Named): Group | undefined {
  if (entry.kind === "thing") {
    const type = catalogue.type(entry.type);
    if (type.is("stand_in")) return STAND_INS;
    return type.is("door") ? "Doors" : type.is("logic") && type.holdsChip ? "Chips" : "Devices";
  }
  if (entry.kind === "room") return catalogue.isDeserted(entry) ? CAVES : "Rooms";
  // Cable networks have a tab of their own.
  return entry.kind === "pipe" ? "Pipe networks" : entry.kind === "rocket" ? "Rockets" : undefined;
}

/** The largest rooms, the busiest networks and the things that someone troubled to name come first. */
function prominence(catalogue: Catalogue, entry: Named): number {
  if (entry.kind === "room") return entry.cells;
  if (entry.kind === "thing") return entry.label ? 2 : Number(!isAnonymous(entry));
  return catalogue.members(entry.target).length;
}

export class Overview implements Part {
  readonly element: HTMLElement;
  private readonly parts: Part[];
  private catalogue: Catalogue | undefined;
  private groups = new Map<Group | undefined, Named[]>();

  constructor(private readonly context: Context) {
    const groups = GROUPS.map((title) => ({
      title,
      entries: () => this.groups.get(title) ?? [],
      isFolded: title === CAVES || title === STAND_INS,
    }));
    const whole = () => [context.station.catalogue.entries.get("world") ?? []].flat();
    this.parts = [new AlarmList(context), new TargetList(context, whole), new Groups(context, groups)];
    this.element = element("div.overview", {}, ...this.parts.map((part) => part.element));
  }

  update(): void {
    const { catalogue } = this.context.station;
    if (catalogue !== this.catalogue) {
      this.catalogue = catalogue;
      this.groups = new Map(GROUPS.map((group) => [group, []]));
      for (const entry of catalogue.entries.values()) this.groups.get(groupOf(catalogue, entry))?.push(entry);
      for (const entries of this.groups.values())
        entries.sort((a, b) => prominence(catalogue, b) - prominence(catalogue, a));
    }
    for (const part of this.parts) part.update();
  }
}
