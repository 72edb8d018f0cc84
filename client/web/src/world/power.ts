// What the state of cable networks and their devices means for power.
import type { Thing } from "./catalogue";
import type { Station } from "./station";

export type Shortage = "broken" | "no supply" | "short of power";

export interface Balance {
  supplyW: number;
  demandW: number;
  shortage: Shortage | undefined;
}

export function balanceOf(station: Station, network: string): Balance {
  const fields = station.fields(network);
  const [supplyW = 0, demandW = 0] = [fields.get("PowerPotential"), fields.get("Demand")];
  const balance = (shortage?: Shortage) => ({ supplyW, demandW, shortage });
  if (fields.get("Error")) return balance("broken");
  // A battery asks for all that it lacks, so a network that only charges one is not short of anything.
  if (!station.catalogue.members(network).some((thing) => isUnpoweredOn(station, thing, network))) return balance();
  return balance(supplyW > 0 ? "short of power" : "no supply");
}

export const isUnpoweredOn = (station: Station, thing: Thing, network: string): boolean =>
  isUnpowered(station, thing) && station.catalogue.powerNetwork(thing) === network;

/** True for a device that would run if it had power. A bridge's `Power` says something else, such as that it has charge. */
export function isUnpowered({ catalogue, replica }: Station, thing: Thing): boolean {
  const fields = replica.state.get(thing.target);
  if (fields?.get("Power") !== 0) return false;
  const type = catalogue.type(thing.type);
  return type.drawsPower && !type.is("bridge") && (fields.get("On") !== 0 || type.is("force_field"));
}

/** How full a battery is, or a power control's cell, from 0 to 1. Undefined for anything else. */
export function chargeOf(station: Station, thing: Thing): number | undefined {
  const fields = station.fields(thing.target);
  const stores = station.catalogue.type(thing.type).is("bridge") && fields.has("Charge") && fields.get("Maximum");
  return stores ? fields.get("Ratio") : undefined;
}

/** True while a battery takes all that a network has to spare, which is why its demand is above its supply. */
export function isCharging(station: Station, network: string): boolean {
  const { supplyW, demandW } = balanceOf(station, network);
  const takesCharge = (thing: Thing) =>
    station.catalogue.powerNetwork(thing) === network && (chargeOf(station, thing) ?? 1) < 1;
  return supplyW > 0 && demandW > supplyW && station.catalogue.members(network).some(takesCharge);
}
