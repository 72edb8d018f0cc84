// The time of day, and the planet's air, which changes with it.
import { formatField } from "../ui/format";
import type { Station } from "./station";

export interface TimeOfDay {
  name: string;
  isNight: boolean;
}

/** Each begins at this angle of the sun from sunrise, in degrees. */
const TIMES = [
  [0, "Sunrise"],
  [10, "Morning"],
  [80, "Noon"],
  [100, "Afternoon"],
  [170, "Sunset"],
  [180, "Night"],
] as const;

/** Undefined in a world with no day. */
export function timeOfDay(station: Station): TimeOfDay | undefined {
  const angle = station.fields("world").get("DayAngle");
  const [, name] = TIMES.findLast(([from]) => angle !== undefined && angle >= from) ?? [];
  return name && { name, isNight: name === "Night" };
}

export function planetPressure(station: Station): number {
  return station.fields("world").get("Pressure") ?? station.catalogue.world?.planet.pressure ?? 0;
}

export function outdoorAir(station: Station): string {
  const pressure = planetPressure(station);
  const temperature = station.fields("world").get("Temperature") ?? station.catalogue.world?.planet.temperature ?? 0;
  return pressure > 0 ? `${formatField("Pressure", pressure)}, ${formatField("Temperature", temperature)}` : "vacuum";
}
