// Fire and ice, which frames bring as `marks`.
import { BlockMap } from "./block-map";
import type { PackedReader } from "./packed";
import { BLOCK_SIDE, type Coord, slotOf } from "./places";

export interface Hazard {
  at: Coord;
  isBurning: boolean;
  iceMoles: number;
}

const SLOTS = BLOCK_SIDE ** 3;

export class Hazards {
  /** By slot, for the blocks that have any. */
  private readonly blocks = new BlockMap<Map<number, Hazard>>();

  at([x, y, z]: Coord): Hazard | undefined {
    return this.blocks.get(x >> 2, y >> 2, z >> 2)?.get(slotOf(x, y, z));
  }

  onLevel(level: number): Hazard[] {
    return [...this.blocks.layer(level >> 2)].flatMap((block) =>
      [...block.values()].filter(({ at }) => at[1] === level),
    );
  }

  read(reader: PackedReader): void {
    const [burning, icy] = [new Int32Array(SLOTS), new Int32Array(SLOTS)];
    while (!reader.done) {
      const [x, y, z] = [reader.signed(), reader.signed(), reader.signed()];
      reader.bitmap(burning, SLOTS);
      reader.bitmap(icy, SLOTS);
      const block = new Map<number, Hazard>();
      for (let slot = 0; slot < SLOTS; slot++) {
        if (!burning[slot] && !icy[slot]) continue;
        const at: Coord = [
          x * BLOCK_SIDE + (slot & 3),
          y * BLOCK_SIDE + ((slot >> 2) & 3),
          z * BLOCK_SIDE + (slot >> 4),
        ];
        block.set(slot, { at, isBurning: burning[slot] === 1, iceMoles: icy[slot] ? reader.unsigned() >>> 0 : 0 });
      }
      if (block.size > 0) this.blocks.set(x, y, z, block);
      else this.blocks.delete(x, y, z);
    }
  }
}
