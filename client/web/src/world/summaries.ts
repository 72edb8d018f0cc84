// A few words on a target, for its row in a list.
import { formatField, formatNumber, inWords, sentenceCase, shareField } from "../ui/format";
import type { Named } from "./frames";
import { doorState, isAnonymous, titleOf } from "./kinds";
import { type Station, TREND_ARROWS } from "./station";

const MOST_SPECIES_NAMED = 2;
const LEAST_SHARE_NAMED = 0.05;
const MOST_MEMBERS_NAMED = 4;

/** The one thing most worth knowing about a target, and whether it is bad news. */
export function reading(station: Station, entry: Named): [text: string, isAlarming?: boolean] {
  const fields = station.fields(entry.target);
  const shown = (field: string) => formatField(field, fields.get(field) ?? 0);
  if (entry.kind === "cable") {
    const [supply = 0, demand = 0] = [fields.get("PowerPotential") ?? fields.get("Supply"), fields.get("Demand")];
    return supply > demand || demand === 0 ? [shown("Demand")] : ["short of power", true];
  }
  if (entry.kind === "rocket") return [shown("State")];
  if (entry.kind === "thing") {
    const type = station.catalogue.type(entry.type);
    const door = doorState(type, fields);
    if (door) return [door];
    if (fields.get("Error")) return ["error", true];
    if (type.is("ignores_on")) return ["always on"];
    if (fields.get("On") === 0) return ["off"];
    if (fields.get("Power") === 0) return ["no power", true];
  }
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
  const members = station.catalogue.members(network);
  const counts = new Map<string, number>();
  for (const thing of members.toSorted((a, b) => Number(isAnonymous(a)) - Number(isAnonymous(b)))) {
    const name = isAnonymous(thing) ? inWords(thing.type) : titleOf(thing);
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
  if (entry.kind === "cable") return [joined(station, entry.target)];
  if (entry.kind !== "thing" || !entry.filters) return [];
  return [`Filters ${entry.filters.map(inWords).join(", ") || "nothing"}`];
}
