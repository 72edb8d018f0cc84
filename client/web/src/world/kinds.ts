// How each kind of target is named and drawn.
import { sentenceCase } from "../ui/format";
import type { IconName } from "../ui/icons";
import type { Named, ThingEntry } from "./frames";
import type { Fields } from "./replica";
import type { Structure } from "./station";

// By a thing's type, or by the kind of what is not a thing. The first match wins.
const ICONS_BY_TYPE: [RegExp, IconName][] = [
  [/^(room|crew_module)$/, "room"],
  [/^cell$/, "cell"],
  [/^pipe$/, "pipe"],
  [/^cable$/, "power"],
  [/^rocket$/, "rocket"],
  [/^(wall|window|frame|face)$/, "wall"],
  [/^force_field/, "field"],
  [/door$|^airlock$/, "door"],
  [/^passive_vent$/, "vent"],
  [/^active_vent$/, "fan"],
  [/pump$|regulator$|mixer$/, "pump"],
  [/valve$/, "valve"],
  [/^filtration$/, "filter"],
  [/^tank$/, "tank"],
  [/heater$/, "heat"],
  [/sensor$|analyzer$/, "gauge"],
  [/^button$/, "button"],
  [/^lever$/, "lever"],
  [/light$|^led$/, "light"],
  [/^display$/, "display"],
  [/^(ic_housing|memory)$/, "chip"],
];

const iconsFound = new Map<string, IconName>();

export function iconOfType(type: string): IconName {
  const icon = iconsFound.get(type) ?? ICONS_BY_TYPE.find(([pattern]) => pattern.test(type))?.[1] ?? "device";
  iconsFound.set(type, icon);
  return icon;
}

export const isForceField = (type: string): boolean => iconOfType(type) === "field";
export const isDoor = (type: string): boolean => iconOfType(type) === "door" || isForceField(type);

export const ignoresOn = (type: string): boolean => type === "one_way_valve";

export const typeOf = (entry: Named): string => (entry.kind === "thing" ? entry.type : entry.kind);

export const kindName = (entry: Named): string =>
  entry.kind === "pipe" || entry.kind === "cable" ? `${sentenceCase(entry.kind)} network` : sentenceCase(typeOf(entry));

/** True for a thing that is known only by a number, as `thing/41` or an import's `tank-35164`. */
export const isAnonymous = ({ label, target }: Named<ThingEntry>): boolean =>
  !label && /^thing\/|-\d{3,}(-\d+)?$/.test(target);

export function titleOf(entry: Named): string {
  if (entry.kind !== "thing") return entry.target;
  return (
    entry.label || (entry.target.startsWith("thing/") ? `${kindName(entry)} ${entry.target.slice(6)}` : entry.target)
  );
}

/** A wall that leaks must not read like one that holds. */
export const structureName = ({ type, stopsAir }: Structure): string =>
  stopsAir ? sentenceCase(type) : `${sentenceCase(type)}, ${isDoor(type) ? "passing air" : "unfinished: leaks"}`;

export type DoorState = "open" | "shut" | "locked" | "unfinished" | "field up" | "field down";

export function doorState(type: string, fields: Fields): DoorState {
  if (isForceField(type)) return fields.get("CanAirPass") ? "field down" : "field up";
  if (fields.get("Open")) return "open";
  if (fields.get("CanAirPass")) return "unfinished";
  return fields.get("Lock") ? "locked" : "shut";
}
