// How each kind of target is named and drawn.
import { prefabInWords, sentenceCase } from "../ui/format";
import type { IconName } from "../ui/icons";
import type { Catalogue } from "./catalogue";
import type { Named, ThingEntry } from "./frames";
import type { Fields } from "./replica";
import type { Structure } from "./station";
import type { ThingType } from "./types";

const ICONS_BY_KIND = { world: "cell", room: "room", pipe: "pipe", cable: "power", rocket: "rocket" } as const;

export const iconOf = (catalogue: Catalogue, entry: Named): IconName =>
  entry.kind === "thing" ? catalogue.type(entry.type).icon : ICONS_BY_KIND[entry.kind];

/** A stand-in goes by what it stands for. */
export function typeOf(entry: Named): string {
  if (entry.kind !== "thing") return entry.kind;
  return entry.prefab ? prefabInWords(entry.prefab) : entry.type;
}

export const kindName = (entry: Named): string =>
  entry.kind === "pipe" || entry.kind === "cable" ? `${sentenceCase(entry.kind)} network` : sentenceCase(typeOf(entry));

/** True for a thing that is known only by a number, as `thing/41` or an import's `tank-35164`. */
export const isAnonymous = ({ label, target }: Named<ThingEntry>): boolean =>
  !label && /^thing\/|-\d{3,}(-\d+)?$/.test(target);

export function titleOf(entry: Named): string {
  if (entry.kind === "world") return "The whole base";
  if (entry.kind !== "thing") return entry.target;
  return (
    entry.label || (entry.target.startsWith("thing/") ? `${kindName(entry)} ${entry.target.slice(6)}` : entry.target)
  );
}

/** A wall that leaks must not read like one that holds. */
export const structureName = ({ type, stopsAir }: Structure): string =>
  stopsAir
    ? sentenceCase(type.name)
    : `${sentenceCase(type.name)}, ${type.is("wall") ? "unfinished: leaks" : "passing air"}`;

export type DoorState = "open" | "shut" | "locked" | "unfinished" | "field up" | "field down";

/** Undefined for what is no door. */
export function doorState(type: ThingType, fields: Fields): DoorState | undefined {
  if (!type.is("door")) return undefined;
  if (type.is("force_field")) return fields.get("CanAirPass") ? "field down" : "field up";
  if (fields.get("Open")) return "open";
  if (fields.get("CanAirPass")) return "unfinished";
  return fields.get("Lock") ? "locked" : "shut";
}
