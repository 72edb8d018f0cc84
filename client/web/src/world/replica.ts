// The viewer's copy of what it has subscribed to, checked against each frame's hash.
import { createDecoder, nameOfKey } from "../net/decoder";
import { Block } from "./block";
import { BlockMap } from "./block-map";
import type { Frame, IndexEntry, Named } from "./frames";
import { entryTerm, fieldTerm, indexTerm } from "./hash";
import { Hazards } from "./hazards";
import { PackedReader } from "./packed";

export type Fields = ReadonlyMap<string, number>;
export type FieldWatcher = (target: string, field: string, before: number, value: number) => void;

const decoder = createDecoder();

export class Replica {
  tick = 0;
  stream = "";
  paused = false;
  rate = 0;
  readonly state = new Map<string, Map<string, number>>();
  readonly index = new Map<string, Named>();
  readonly hazards = new Hazards();
  /** Each is replaced when that part changes, so that what is worked out from it can be kept until then. */
  indexVersion = {};
  geometryVersion = {};
  cellsVersion = {};

  private seq = 0;
  private sum = 0;
  private readonly indexTerms = new Map<string, number>();
  private readonly blocks = new BlockMap<Block>();

  get hash(): number {
    return this.sum >>> 0;
  }

  /** By a cell's coordinates. */
  blockAt(x: number, y: number, z: number): Block | undefined {
    return this.blocks.get(x >> 2, y >> 2, z >> 2);
  }

  blocksOnLevel(level: number): Iterable<Block> {
    return this.blocks.layer(level >> 2);
  }

  /** Applies a part of its snapshot, or a delta. After it has thrown, the replica is of no use. */
  apply(frame: Frame, watch?: FieldWatcher): void {
    if (frame.base !== undefined && frame.base !== this.seq) throw new Error("A frame was missed.");
    this.seq = frame.seq;
    this.tick = frame.tick;
    this.stream = frame.stream ?? this.stream;
    this.paused = frame.paused ?? this.paused;
    this.rate = frame.rate ?? this.rate;
    for (const [key, fields] of Object.entries(frame.state ?? {})) this.applyFields(nameOfKey(key), fields, watch);
    for (const [key, bytes] of Object.entries(frame.index ?? {})) this.applyEntry(nameOfKey(key), bytes);
    if (frame.blocks) this.applyBlocks(new PackedReader(frame.blocks));
    if (frame.marks) this.hazards.read(new PackedReader(frame.marks));
    if (!frame.more && frame.hash !== this.hash) throw new Error(`The frame of tick ${frame.tick} failed its hash.`);
  }

  private replaceTerm(before: number, after: number): void {
    this.sum = (this.sum - before + after) | 0;
  }

  private applyFields(target: string, changes: Record<string, number | null> | null, watch?: FieldWatcher): void {
    let fields = this.state.get(target);
    if (!fields) {
      fields = new Map();
      this.state.set(target, fields);
      this.replaceTerm(0, entryTerm(target));
    }
    for (const field of changes ? Object.keys(changes) : [...fields.keys()]) {
      const before = fields.get(field);
      const value = changes?.[field] ?? undefined;
      const term = (held: number | undefined) => (held === undefined ? 0 : fieldTerm(target, field, held));
      this.replaceTerm(term(before), term(value));
      if (value === undefined) fields.delete(field);
      else fields.set(field, value);
      if (before !== undefined && value !== undefined) watch?.(target, field, before, value);
    }
    if (!changes) {
      this.state.delete(target);
      this.replaceTerm(entryTerm(target), 0);
    }
  }

  private applyEntry(target: string, bytes: Uint8Array | null): void {
    const term = bytes ? indexTerm(target, bytes) : 0;
    this.replaceTerm(this.indexTerms.get(target) ?? 0, term);
    this.indexVersion = {};
    if (bytes) {
      this.indexTerms.set(target, term);
      this.index.set(target, Object.assign(decoder.decode(bytes) as IndexEntry, { target }));
    } else {
      this.indexTerms.delete(target);
      this.index.delete(target);
    }
  }

  private applyBlocks(reader: PackedReader): void {
    this.cellsVersion = {};
    while (!reader.done) {
      const [x, y, z] = [reader.signed(), reader.signed(), reader.signed()];
      const held = this.blocks.get(x, y, z);
      const block = held ?? new Block(x, y, z);
      const before = block.term;
      if (block.read(reader)) this.geometryVersion = {};
      this.replaceTerm(before, block.term);
      // A page that kept every block that a plume had passed through would grow for as long as it was open.
      if (block.isEmpty) this.blocks.delete(x, y, z);
      else if (!held) this.blocks.set(x, y, z, block);
    }
  }
}

function compareState(before: Replica, after: Replica, watch: FieldWatcher): void {
  for (const [target, fields] of before.state) {
    const now = after.state.get(target);
    for (const [field, before] of fields) {
      const value = now?.get(field) ?? before;
      if (!Object.is(value, before)) watch(target, field, before, value);
    }
  }
}

/** Follows a subscription. A snapshot is gathered aside, so that `replica` is never a part of one. */
export class Follower {
  replica = new Replica();
  private arriving: Replica | undefined;

  /** True if `replica` has moved on. If it throws, what `watch` heard of this frame is not to be trusted. */
  receive(method: "snapshot" | "delta", frame: Frame, watch?: FieldWatcher): boolean {
    if (method === "delta") {
      this.applyDelta(frame, watch);
      return true;
    }
    this.arriving ??= new Replica();
    this.arriving.apply(frame);
    if (frame.more) return false;
    if (watch) compareState(this.replica, this.arriving, watch);
    this.replica = this.arriving;
    this.arriving = undefined;
    return true;
  }

  /** A delta that fails its check cannot be undone, so all is dropped. */
  private applyDelta(frame: Frame, watch?: FieldWatcher): void {
    try {
      this.replica.apply(frame, watch);
    } catch (error) {
      this.replica = new Replica();
      throw error;
    }
  }

  /** Call when a subscription ends, as it may in the middle of a snapshot. */
  dropPartialSnapshot(): void {
    this.arriving = undefined;
  }
}
