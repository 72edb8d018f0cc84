// Everything that the viewer knows of the world, by place and by name.
import { type Block, Seat } from "./block";
import { Catalogue, type Room } from "./catalogue";
import { History } from "./history";
import { type Coord, type Place, placeTarget, slotOf, step } from "./places";
import { type Fields, Follower, type Replica } from "./replica";

export interface Structure {
  target: string;
  type: string;
  stopsAir: boolean;
}

const NO_FIELDS: Fields = new Map();

export class Station {
  readonly follower = new Follower();
  readonly history = new History();
  private readonly catalogues = new WeakMap<object, Catalogue>();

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

  /** Undefined where nothing was ever built, and outside the region in view. */
  cell(at: Coord): { block: Block; slot: number } | undefined {
    const block = this.replica.blockAt(...at);
    return block && { block, slot: slotOf(...at) };
  }

  roomAt(at: Coord): Room | undefined {
    const cell = this.cell(at);
    return cell && this.catalogue.room(cell.block.roomId(cell.slot));
  }

  structureAt(place: Place): Structure | undefined {
    const { at, face } = place;
    const cell = this.cell(face?.[0] === "-" ? step(at, face) : at);
    const seat = face ? Seat[face[1] as "x" | "y" | "z"] : Seat.centre;
    const number = cell?.block.structure(cell.slot, seat);
    const type = number ? this.catalogue.world?.types[number] : undefined;
    if (!cell || !type) return undefined;
    const thing = this.catalogue.thingsAt(place).find((candidate) => candidate.type === type);
    return { target: thing?.target ?? placeTarget(place), type, stopsAir: cell.block.stopsAir(cell.slot, seat) };
  }
}
