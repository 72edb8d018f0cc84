// One block of 4 x 4 x 4 cells: the numbers that frames bring, and what they mean.
import { fold, mix } from "./hash";
import type { PackedReader } from "./packed";

const SLOTS = 64;
const GAS_COUNT = 13;

// The rows of a block, numbered as in the hash.
const PRESSURE = 0;
const TEMPERATURE = 1;
const WET = 3;
const FIRST_SPECIES = 4;
const CHANNEL_COUNT = 32;
const FLAGS = 32;
const ROOM = 33;
const FIRST_SEAT = 35;
const PRESENT = 39;

const HAS_GEOMETRY = 1;
const FORGETS_CELLS = 2;
const HAS_PRESENCE = 4;
const HAS_CHANGES = 8;
const HAS_NEW_CELLS = 16;
const HAS_BALANCE = 32;

/** Where a cell holds a structure: its +x, +y and +z faces, and its centre. */
export const Seat = { x: 0, y: 1, z: 2, centre: 3 } as const;
export type Seat = (typeof Seat)[keyof typeof Seat];

const WEIGHTS = Int32Array.from({ length: (PRESENT + 1) * SLOTS }, (_, index) => mix(index + 1) | 1);
const CELL_ROWS = [...Array(CHANNEL_COUNT).keys(), PRESENT];
const NO_CELLS = new Int32Array(SLOTS);
const ALL_SLOTS = Int32Array.from({ length: SLOTS }, (_, slot) => slot);

// Scratch space, as one record is read at a time.
const numbers = new Int32Array(SLOTS);
const balancing = new Int32Array(SLOTS);
const keptSlots = new Int32Array(SLOTS);
const newSlots = new Int32Array(SLOTS);
const goneSlots = new Int32Array(SLOTS);

const POWERS = Float64Array.from({ length: 1024 }, (_, exponent) => 2 ** (exponent - 10));

const scaled = (code: number): number =>
  code < 8192 ? code / 512 : (8192 + (code & 8191)) * (POWERS[code >> 13] ?? Number.POSITIVE_INFINITY);

// Rows are cut from slabs: a snapshot makes tens of thousands, and a buffer for each is slow to allocate.
let slab = new Int32Array(0);
let slabUsed = 0;

function newRow(): Int32Array {
  if (slabUsed === slab.length) {
    slab = new Int32Array(256 * SLOTS);
    slabUsed = 0;
  }
  slabUsed += SLOTS;
  return slab.subarray(slabUsed - SLOTS, slabUsed);
}

export class Block {
  /** Most rows are all zeros, and are never made. */
  private readonly rows = new Array<Int32Array | undefined>(PRESENT + 1).fill(undefined);
  private sum = 0;
  private readonly multiplier: number;

  /** In blocks, not cells. */
  constructor(
    readonly x: number,
    readonly y: number,
    readonly z: number,
  ) {
    this.multiplier = fold(fold(x, y), z) | 1;
  }

  get term(): number {
    return mix(Math.imul(this.sum, this.multiplier));
  }

  /** True if it reads like a block that was never sent. */
  get isEmpty(): boolean {
    return this.sum === 0 && this.rows.every((row) => !row?.some(Boolean));
  }

  isPresent(slot: number): boolean {
    return this.get(PRESENT, slot) !== 0;
  }

  isRock(slot: number): boolean {
    return (this.get(FLAGS, slot) & 1) !== 0;
  }

  isIndoors(slot: number): boolean {
    return (this.get(FLAGS, slot) & 2) !== 0;
  }

  /** -1 for none. */
  roomId(slot: number): number {
    return this.get(ROOM, slot) - 1;
  }

  /** A number in the world's `types`; 0 for none. */
  structure(slot: number, seat: Seat): number {
    const packed = this.get(FIRST_SEAT + seat, slot);
    return packed >> 7 || packed & 15;
  }

  stopsAir(slot: number, seat: Seat): boolean {
    return (this.get(FLAGS, slot) & (4 << seat)) !== 0;
  }

  pressure(slot: number): number {
    return scaled(this.get(PRESSURE, slot));
  }

  temperature(slot: number): number {
    return this.get(TEMPERATURE, slot) / 64;
  }

  share(slot: number, species: number): number {
    const wet = this.get(WET, slot) / 65536;
    return (this.get(FIRST_SPECIES + species, slot) / 1024) * (species < GAS_COUNT ? 1 - wet : wet);
  }

  /** Applies a record, from its flags on. True if it brought geometry. */
  read(reader: PackedReader): boolean {
    const flags = reader.byte();
    if (flags & HAS_GEOMETRY) {
      for (let row = FLAGS; row < PRESENT; row++) {
        reader.run(numbers, SLOTS);
        const held = this.rows[row];
        for (let slot = 0; held && slot < SLOTS; slot++) numbers[slot] = (numbers[slot] ?? 0) - (held[slot] ?? 0);
        this.addNumbers(row, ALL_SLOTS, SLOTS);
      }
    }
    if (flags & FORGETS_CELLS) this.removeCells(ALL_SLOTS, SLOTS);

    const before = this.rows[PRESENT] ?? NO_CELLS;
    const now = flags & HAS_PRESENCE ? numbers : before;
    if (flags & HAS_PRESENCE) reader.bitmap(numbers, SLOTS);
    let keptCount = 0;
    let newCount = 0;
    let goneCount = 0;
    for (let slot = 0; slot < SLOTS; slot++) {
      if (now[slot] && before[slot]) keptSlots[keptCount++] = slot;
      else if (now[slot]) newSlots[newCount++] = slot;
      else if (before[slot]) goneSlots[goneCount++] = slot;
    }
    this.removeCells(goneSlots, goneCount);
    numbers.fill(1, 0, newCount);
    this.addNumbers(PRESENT, newSlots, newCount);

    const balance = flags & HAS_BALANCE ? reader.byte() : 0;
    if (flags & HAS_CHANGES) this.readChannels(reader, keptSlots, keptCount, balance);
    if (flags & HAS_NEW_CELLS) this.readChannels(reader, newSlots, newCount, 0);
    return (flags & HAS_GEOMETRY) !== 0;
  }

  private get(row: number, slot: number): number {
    return this.rows[row]?.[slot] ?? 0;
  }

  /** Shares add up to one, so the `balance` row, unless it is 0, loses what the other species gain. */
  private readChannels(reader: PackedReader, slots: Int32Array, count: number, balance: number): void {
    balancing.fill(0);
    const channels = reader.unsigned();
    for (let row = 0; row < CHANNEL_COUNT; row++) {
      if (((channels >>> row) & 1) === 0) continue;
      reader.run(numbers, count);
      this.addNumbers(row, slots, count);
      if (balance === 0 || row < FIRST_SPECIES) continue;
      for (let index = 0; index < count; index++) balancing[index] = (balancing[index] ?? 0) - (numbers[index] ?? 0);
    }
    if (balance === 0) return;
    numbers.set(balancing);
    this.addNumbers(balance, slots, count);
  }

  private addNumbers(row: number, slots: Int32Array, count: number): void {
    let values = this.rows[row];
    let sum = this.sum;
    for (let index = 0; index < count; index++) {
      const change = numbers[index] ?? 0;
      if (change === 0) continue;
      const slot = slots[index] ?? 0;
      values ??= newRow();
      values[slot] = (values[slot] ?? 0) + change;
      sum = (sum + Math.imul(change, WEIGHTS[row * SLOTS + slot] ?? 0)) | 0;
    }
    this.rows[row] = values;
    this.sum = sum;
  }

  private removeCells(slots: Int32Array, count: number): void {
    if (count === 0) return;
    for (const row of CELL_ROWS) {
      const held = this.rows[row];
      if (!held) continue;
      for (let index = 0; index < count; index++) numbers[index] = -(held[slots[index] ?? 0] ?? 0);
      this.addNumbers(row, slots, count);
    }
  }
}
