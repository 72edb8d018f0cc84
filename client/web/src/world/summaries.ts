// A few words on a target, for its row in a list.
import { formatField, formatNumber, formatScaled, inWords, sentenceCase, shareField } from "../ui/format";
import type { Named } from "./frames";
import { doorState, isAnonymous, titleOf, typeOf } from "./kinds";
import { balanceOf, chargeOf, isCharging, isUnpowered } from "./power";
import { outdoorAir, timeOfDay } from "./sky";
import { type Station, TREND_ARROWS } from "./station";

const MOST_SPECIES_NAMED = 2;
const LEAST_SHARE_NAMED = 0.05;
const MOST_MEMBERS_NAMED = 4;

/** The one thing most worth knowing about a target, and whether it is bad news. */
export function reading(station: Station, entry: Named): [text: string, isAlarming?: boolean] {
  const fields = station.fields(entry.target);
  const shown = (field: string) => formatField(field, fields.get(field) ?? 0);
  if (entry.kind === "cable") {
    const { shortage } = balanceOf(station, entry.target);
    return shortage ? [shortage, true] : [isCharging(station, entry.target) ? "charging" : ""];
  }
  if (entry.kind === "world") return [timeOfDay(station)?.name ?? ""];
  if (fields.get("Burst")) return ["burst", true];
  if (entry.kind === "rocket") return [shown("State")];
  if (entry.kind === "thing") {
    const type = station.catalogue.type(entry.type);
    const door = doorState(type, fields);
    if (door) return isUnpowered(station, entry) ? [`${door}, no power`, true] : [door];
    if (type.is("stand_in")) return ["not simulated"];
    if (fields.get("Error")) return ["error", true];
    if (type.is("ignores_on")) return ["always on"];
    if (fields.get("On") === 0) return ["off"];
    if (isUnpowered(station, entry)) return ["no power", true];
    // A solar panel calls its output Charge, and an RTG has no field for it.
    const outputW = type.is("generator") ? (fields.get("PowerGeneration") ?? fields.get("Charge")) : undefined;
    if (outputW !== undefined) return [formatScaled(outputW, "W")];
    const charge = chargeOf(station, entry);
    if (charge !== undefined) return [`${Math.floor(charge * 100)}% charged`];
  }
  if (entry.kind === "room" && fields.get("Combustion")) return ["on fire", true];
  if (fields.has("Pressure")) {
    const trend = station.pressureTrend(entry.target);
    return [trend ? `${TREND_ARROWS[trend]} ${shown("Pressure")}` : shown("Pressure")];
  }
  return [fields.has("On") ? "on" : fields.has("Setting") ? shown("Setting") : ""];
}

/** The main species of a room or a network, as "Oxygen 75%, nitrogen 25%". */
export function contents(station: Station, target: string): string {
  const fields = station.fields(target);
  if (!fields.get("TotalMoles")) return "Empty";
  const shares = (station.catalogue.world?.species ?? [])
    .map((species) => ({ species, share: fields.get(shareField(species)) ?? 0 }))
    .filter(({ share }) => share >= LEAST_SHARE_NAMED)
    .sort((a, b) => b.share - a.share);
  // Rounded down, so that only a pure gas reads 100%.
  const named = shares.map(({ species, share }) => `${species} ${Math.floor(share * 100 + 1e-4)}%`);
  return sentenceCase(named.slice(0, MOST_SPECIES_NAMED).join(", ") || "a mixture");
}

/** What is on a network: things by their label or name, and the rest counted by type. */
function joined(station: Station, network: string): string {
  const { catalogue } = station;
  const members = catalogue.members(network).filter(({ type }) => !catalogue.type(type).is("pipe"));
  const counts = new Map<string, number>();
  for (const thing of members.toSorted((a, b) => Number(isAnonymous(a)) - Number(isAnonymous(b)))) {
    const name = isAnonymous(thing) ? inWords(typeOf(thing)) : titleOf(thing);
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const named = [...counts].slice(0, MOST_MEMBERS_NAMED);
  const restCount = members.length - named.reduce((sum, [, count]) => sum + count, 0);
  const names = named.map(([name, count]) => (count > 1 ? `${name} ×${count}` : name));
  if (restCount > 0) names.push(`${formatNumber(restCount)} more`);
  return `Joins ${names.join(", ") || "nothing"}`;
}

/** The lines under a row's name, where the name alone says too little. */
export function details(station: Station, entry: Named): string[] {
  if (entry.kind === "pipe") return [contents(station, entry.target), joined(station, entry.target)];
  if (entry.kind === "world") return [`Outdoors: ${outdoorAir(station)}`];
  if (entry.kind === "cable") {
    const { supplyW, demandW } = balanceOf(station, entry.target);
    const balance = `Supply ${formatScaled(supplyW, "W")}, demand ${formatScaled(demandW, "W")}`;
    return [balance, joined(station, entry.target)];
  }
  if (entry.kind !== "thing" || !entry.filters) return [];
  return [`Filters ${entry.filters.map(inWords).join(", ") || "nothing"}`];
}
