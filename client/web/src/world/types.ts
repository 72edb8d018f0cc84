// What each type of thing is, from the traits, ports and slots that the server lists. The viewer knows no type by name,
// so one that is new to it is drawn and listed like the others of its kind.
import type { IconName } from "../ui/icons";
import type { TypeInfo } from "./frames";

// The first trait that a type has gives its icon.
const ICONS_BY_TRAIT = {
  stand_in: "unknown",
  force_field: "field",
  door: "door",
  cabin: "room",
  pipe: "pipe",
  vent: "vent",
  filter: "filter",
  pump: "pump",
  valve: "valve",
  burner: "fire",
  heater: "heat",
  cooler: "ice",
  radiator: "radiator",
  living: "leaf",
  connector: "canister",
  tank: "tank",
  sensor: "gauge",
  button: "button",
  lever: "lever",
  light: "light",
  display: "display",
  console: "display",
  generator: "power",
  bridge: "bridge",
  logic: "chip",
  wall: "wall",
  frame: "wall",
} as const satisfies Record<string, IconName>;

export type Trait = keyof typeof ICONS_BY_TRAIT | "transparent" | "ignores_on";

const isPipePort = (port: string): boolean => !/^(power|data|cell$|vessel$)/.test(port);

export class ThingType {
  /** Each is also a key of a thing's entry in the index, while a network is joined there. */
  readonly pipePorts: string[];
  readonly drawsPower: boolean;
  readonly holdsChip: boolean;
  readonly icon: IconName;
  private readonly traits: Set<string>;

  constructor(
    readonly name: string,
    { traits, ports, slots }: TypeInfo = { traits: [], ports: [], slots: [] },
  ) {
    this.traits = new Set(traits);
    this.pipePorts = ports.filter(isPipePort);
    this.drawsPower = ports.includes("power");
    this.holdsChip = slots.includes("chip");
    this.icon = this.chooseIcon(ports);
  }

  /** True if it draws power or offers it. */
  get isWired(): boolean {
    return this.drawsPower || this.is("generator");
  }

  is(trait: Trait): boolean {
    return this.traits.has(trait);
  }

  private chooseIcon(ports: string[]): IconName {
    if (this.is("vent") && this.drawsPower) return "fan";
    const [, icon] = Object.entries(ICONS_BY_TRAIT).find(([trait]) => this.traits.has(trait)) ?? [];
    if (icon) return icon;
    if (ports.includes("vessel")) return "tank";
    return this.pipePorts.length > 0 ? "pipe" : "device";
  }
}
