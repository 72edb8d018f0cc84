// The index, arranged for the questions that the map and the panels ask of it.
import { NETWORK_COLOURS, type NetworkColour } from "../ui/colours";
import type { Named, PipeEntry, RoomEntry, ThingEntry, WorldEntry } from "./frames";
import { type Box, boxAround, type Coord, cellOf, centreOf, inCells, type Place, parsePlace } from "./places";
import { ThingType } from "./types";

export type Room = Named<RoomEntry>;
export type Pipe = Named<PipeEntry>;
export type Thing = Named<ThingEntry>;

export interface Level {
  rooms: Room[];
  things: Thing[];
}

/** A room of scattered cells may span any height; it is listed on this many levels at most. */
const MOST_LEVELS_OF_ROOM = 256;

const seatKey = (place: Place): string => centreOf(place).join();

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** A binary search, of a list in which every item that passes comes after every one that does not. */
function firstIndex<Item>(items: Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export class Catalogue {
  readonly world: WorldEntry | undefined;
  readonly levels = new Map<number, Level>();
  readonly pipes: Pipe[] = [];
  readonly cables: Named[] = [];
  readonly things: Thing[] = [];
  private readonly types = new Map<string, ThingType>();
  private readonly roomsById = new Map<number, Room>();
  private readonly thingsBySeat = new Map<string, Thing[]>();
  private readonly thingsByNetwork = new Map<string, Thing[]>();
  private readonly colours = new Map<string, NetworkColour>();
  private furnishedRooms: Set<Room> | undefined;

  constructor(readonly entries: ReadonlyMap<string, Named>) {
    const world = entries.get("world");
    this.world = world?.kind === "world" ? world : undefined;
    for (const [name, info] of Object.entries(this.world?.type_info ?? {}))
      this.types.set(name, new ThingType(name, info));
    for (const entry of entries.values()) {
      if (entry.kind === "room") this.addRoom(entry);
      else if (entry.kind === "thing") this.addThing(entry);
      else if (entry.kind === "pipe") this.pipes.push(entry);
      else if (entry.kind === "cable") this.cables.push(entry);
    }
    // By name, so that all who look see the same colours. An import numbers neighbours alike, so they mostly differ.
    for (const networks of [this.pipes, this.cables])
      for (const [index, target] of networks
        .map(({ target }) => target)
        .sort()
        .entries())
        this.colours.set(target, NETWORK_COLOURS[index % NETWORK_COLOURS.length] ?? "net0");
  }

  type(name: string): ThingType {
    return this.types.get(name) ?? new ThingType(name);
  }

  /** By the number that a block holds. Undefined for 0, which is no structure. */
  structureType(number: number): ThingType | undefined {
    const name = number === 0 ? undefined : this.world?.types[number];
    return name === undefined ? undefined : this.type(name);
  }

  /** The cable network that a thing draws from, or that a generator offers to. */
  powerNetwork(thing: Thing): string | undefined {
    const network = thing.power ?? thing.cable;
    return this.type(thing.type).isWired && network !== "none" ? network : undefined;
  }

  /** What a thing is joined to, by the name of the port. Power and data on one network are one "cable". */
  networksOf(thing: Thing): [port: string, network: string][] {
    const { cable, data, power_output, rocket } = thing;
    const pipes = this.type(thing.type).pipePorts.map((port) => [port, Reflect.get(thing, port)]);
    const wiring = thing.power || data ? { power: this.powerNetwork(thing), data: data ?? cable } : { cable };
    const ports: Record<string, string | string[] | undefined> = {
      ...Object.fromEntries(pipes),
      ...wiring,
      power_output,
      rocket,
    };
    return Object.entries(ports).flatMap(([port, networks = []]) =>
      [networks].flat().map((network): [string, string] => [port, network]),
    );
  }

  /** Undefined for what is no pipe or cable network. */
  colourOf(network: string): NetworkColour | undefined {
    return this.colours.get(network);
  }

  /** Where a pipe network's pieces are, in cells. */
  piecesOf(network: string): Coord[] {
    const entry = this.entries.get(network);
    return entry?.kind === "pipe" ? (entry.pieces ?? []).map(inCells) : [];
  }

  /** The cells of a network's members and pieces. */
  cellsOf(network: string): Coord[] {
    return [...this.members(network).map(({ at }) => at), ...this.piecesOf(network).map(cellOf)];
  }

  room(id: number): Room | undefined {
    return this.roomsById.get(id);
  }

  thingsAt(place: Place): Thing[] {
    return this.thingsBySeat.get(seatKey(place)) ?? [];
  }

  /** A pipe network's ends, a cable network's devices or a rocket's riders. */
  members(network: string): Thing[] {
    return this.thingsByNetwork.get(network) ?? [];
  }

  /** True for a room with no door or device within its corners, such as a cave, in a world that has some elsewhere. */
  isDeserted(room: Room): boolean {
    this.furnishedRooms ??= this.findFurnishedRooms();
    return this.furnishedRooms.size > 0 && !this.furnishedRooms.has(room);
  }

  /** Where a thing, a cell or a face is. */
  placeOf(target: string): Place | undefined {
    const entry = this.entries.get(target);
    return entry?.kind === "thing" ? entry : parsePlace(target);
  }

  boxOf(target: string): Box | undefined {
    const entry = this.entries.get(target);
    if (entry?.kind === "room") return [entry.from, entry.to];
    const place = this.placeOf(target);
    return boxAround((place ? [place.at] : this.cellsOf(target)).map((at) => [at, at]));
  }

  private findFurnishedRooms(): Set<Room> {
    const furnished = new Set<Room>();
    for (const { rooms, things } of this.levels.values()) {
      const centres = things.map(centreOf).sort((a, b) => a[0] - b[0]);
      for (const room of rooms) {
        // Half a cell more takes in the doors in its walls.
        const first = firstIndex(centres, ([x]) => x >= room.from[0] - 0.5);
        const end = firstIndex(centres, ([x]) => x > room.to[0] + 0.5);
        const isWithin = ([, , z]: Coord) => z >= room.from[2] - 0.5 && z <= room.to[2] + 0.5;
        if (centres.slice(first, end).some(isWithin)) furnished.add(room);
      }
    }
    return furnished;
  }

  private level(y: number): Level {
    const level = this.levels.get(y) ?? { rooms: [], things: [] };
    this.levels.set(y, level);
    return level;
  }

  private addRoom(room: Room): void {
    this.roomsById.set(room.id, room);
    const top = Math.min(room.to[1], room.from[1] + MOST_LEVELS_OF_ROOM);
    for (let y = room.from[1]; y <= top; y++) this.level(y).rooms.push(room);
  }

  private addThing(thing: Thing): void {
    this.things.push(thing);
    const y = centreOf(thing)[1];
    for (const level of new Set([Math.floor(y), Math.ceil(y)])) this.level(level).things.push(thing);
    append(this.thingsBySeat, seatKey(thing), thing);
    const networks = new Set(this.networksOf(thing).map(([, network]) => network));
    for (const network of networks) append(this.thingsByNetwork, network, thing);
  }
}
