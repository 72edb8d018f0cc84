// The power tab: each cable network's supply and demand, what stores and makes power, and what lacks it.
import type { Context } from "../ui/context";
import type { Thing } from "../world/catalogue";
import type { Named } from "../world/frames";
import { chargeOf, isUnpowered } from "../world/power";
import type { Trait } from "../world/types";
import { Groups } from "./groups";

export function powerGroups(context: Context): Groups {
  const { station } = context;
  const things = (passes: (thing: Thing) => boolean) => () => station.catalogue.things.filter(passes);
  const isA = (thing: Thing, trait: Trait) => station.catalogue.type(thing.type).is(trait);
  const stores = (thing: Thing) => chargeOf(station, thing) !== undefined;
  // An order that did not follow from the index alone would move rows under the pointer.
  const size = ({ target }: Named) => station.catalogue.members(target).length;
  const networks = () => station.catalogue.cables.filter(size).sort((a, b) => size(b) - size(a));
  const standInsLast = (a: Thing, b: Thing) => Number(isA(a, "stand_in")) - Number(isA(b, "stand_in"));
  const unpowered = () => station.catalogue.things.filter((thing) => isUnpowered(station, thing)).sort(standInsLast);
  return new Groups(context, [
    { title: "Without power", entries: unpowered },
    { title: "Cable networks", entries: networks },
    { title: "Batteries", entries: things(stores) },
    { title: "Generators", entries: things((thing) => isA(thing, "generator")) },
    { title: "Transformers and power controls", entries: things((thing) => isA(thing, "bridge") && !stores(thing)) },
  ]);
}
