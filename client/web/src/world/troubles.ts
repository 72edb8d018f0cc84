// Where in a network its trouble is.
import type { Thing } from "./catalogue";
import { isUnpoweredOn } from "./power";
import type { Station } from "./station";

/** Its pieces that have burst, or its devices that it fails to power. */
export const troubledMembers = (station: Station, network: string): Thing[] =>
  station.catalogue
    .members(network)
    .filter((thing) => station.fields(thing.target).get("Burst") || isUnpoweredOn(station, thing, network));
