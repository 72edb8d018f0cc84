// What the panel shows while nothing is picked: the station's contents, by kind.
import type { Context } from "../ui/context";
import { element, setText } from "../ui/dom";
import { formatNumber } from "../ui/format";
import type { Catalogue } from "../world/catalogue";
import type { Named } from "../world/frames";
import { isAnonymous } from "../world/kinds";
import { type Part, TargetList } from "./rows";

const CAVES = "Caves and empty rooms";
const GROUPS = ["Rooms", CAVES, "Pipe networks", "Doors", "Chips", "Devices", "Cable networks", "Rockets"] as const;
type Group = (typeof GROUPS)[number];

function groupOf(catalogue: Catalogue, entry: Named): Group | undefined {
  if (entry.kind === "thing") {
    const type = catalogue.type(entry.type);
    return type.is("door") ? "Doors" : type.is("logic") && type.holdsChip ? "Chips" : "Devices";
  }
  if (entry.kind === "room") return catalogue.isDeserted(entry) ? CAVES : "Rooms";
  const groups = { pipe: "Pipe networks", cable: "Cable networks", rocket: "Rockets" } as const;
  return entry.kind === "world" ? undefined : groups[entry.kind];
}

/** The largest rooms, the busiest networks and the things that someone troubled to name come first. */
function prominence(catalogue: Catalogue, entry: Named): number {
  if (entry.kind === "room") return entry.cells;
  if (entry.kind === "thing") return entry.label ? 2 : Number(!isAnonymous(entry));
  return catalogue.members(entry.target).length;
}

export class Overview implements Part {
  readonly element = element("div.overview");
  private readonly updates: (() => void)[] = [];
  private catalogue: Catalogue | undefined;
  private groups = new Map<Group | undefined, Named[]>();

  constructor(private readonly context: Context) {
    for (const group of GROUPS) {
      const entries = () => this.groups.get(group) ?? [];
      const list = new TargetList(context, entries);
      const count = element("span.count");
      const details = element(
        "details",
        { open: group !== CAVES, hidden: true },
        element("summary", {}, group, count),
        list.element,
      );
      this.element.append(details);
      this.updates.push(() => {
        details.hidden = entries().length === 0;
        setText(count, formatNumber(entries().length));
        list.update();
      });
    }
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
    for (const update of this.updates) update();
  }
}
