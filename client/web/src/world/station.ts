// Everything that the viewer knows of the world, by place and by name.
import { type Block, Seat } from "./block";
import { Catalogue, type Room } from "./catalogue";
import type { Frame, Notice } from "./frames";
import { History } from "./history";
import { type Coord, type Place, placeTarget, slotOf, step } from "./places";
import { type Fields, type FieldWatcher, Follower, type Replica } from "./replica";
import { type Continuity, continuityOf, markOf, type StreamMark, startsAfresh } from "./stream";
import type { ThingType } from "./types";

export interface Structure {
  target: string;
  type: ThingType;
  stopsAir: boolean;
}

export type Trend = "falling" | "rising";
export const TREND_ARROWS: Record<Trend, string> = { falling: "↓", rising: "↑" };

/** In a tick. Below this, a room takes over an hour to change by 10 kPa. */
const LEAST_TREND_KPA = 0.001;

const NO_FIELDS: Fields = new Map();

export class Station {
  readonly follower = new Follower();
  readonly history = new History();
  /** How many whole frames have arrived. */
  frameCount = 0;
  /** Those that stand, oldest first. */
  alarms: Notice[] = [];
  private readonly catalogues = new WeakMap<object, Catalogue>();
  private mark: StreamMark | undefined;

  /** Undefined for a part of a snapshot that has more to come. */
  receive(method: "snapshot" | "delta", frame: Frame, hasReconnected: boolean): Continuity | undefined {
    const changes: Parameters<FieldWatcher>[] = [];
    if (!this.follower.receive(method, frame, (...change) => changes.push(change))) return undefined;
    const mark = markOf(this.replica);
    const continuity = continuityOf(this.mark, mark, hasReconnected);
    this.mark = mark;
    this.frameCount++;
    if (startsAfresh(continuity)) this.history.clear();
    if (continuity !== "continued") this.alarms = [];
    this.history.advance(frame.tick);
    if (continuity === "continued") for (const change of changes) this.history.record(...change);
    return continuity;
  }

  get replica(): Replica {
    return this.follower.replica;
  }

  get catalogue(): Catalogue {
    const { indexVersion, index } = this.replica;
    const catalogue = this.catalogues.get(indexVersion) ?? new Catalogue(index);
    this.catalogues.set(indexVersion, catalogue);
    return catalogue;
  }

  fields(target: string): Fields {
    return this.replica.state.get(target) ?? NO_FIELDS;
  }

  pressureTrend(target: string): Trend | undefined {
    const change = this.history.trend(target, "Pressure");
    if (Math.abs(change) < LEAST_TREND_KPA) return undefined;
    return change < 0 ? "falling" : "rising";
  }

  /** Undefined where nothing was ever built, and outside the region in view. */
  cell(at: Coord): { block: Block; slot: number } | undefined {
    const block = this.replica.blockAt(...at);
    return block && { block, slot: slotOf(...at) };
  }

  /** Rock, or a frame that blocks air. Such a cell holds no gas, though the server reads it as the planet's. */
  isSolid(at: Coord): boolean {
    const cell = this.cell(at);
    if (!cell || cell.block.isPresent(cell.slot)) return false;
    return cell.block.isRock(cell.slot) || cell.block.stopsAir(cell.slot, Seat.centre);
  }

  roomAt(at: Coord): Room | undefined {
    const cell = this.cell(at);
    return cell && this.catalogue.room(cell.block.roomId(cell.slot));
  }

  structureAt(place: Place): Structure | undefined {
    const { at, face } = place;
    const cell = this.cell(face?.[0] === "-" ? step(at, face) : at);
    const seat = face ? Seat[face[1] as "x" | "y" | "z"] : Seat.centre;
    const type = cell && this.catalogue.structureType(cell.block.structure(cell.slot, seat));
    if (!cell || !type) return undefined;
    const thing = this.catalogue.thingsAt(place).find((candidate) => candidate.type === type.name);
    return { target: thing?.target ?? placeTarget(place), type, stopsAir: cell.block.stopsAir(cell.slot, seat) };
  }
}
