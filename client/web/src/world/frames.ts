// What snapshots and deltas carry: see docs/protocol.md.
import type { Coord, Face } from "./places";

export interface Notice {
  id: number;
  code: string;
  text: string;
  tick: number;
  target: string;
  /** For one that raises or clears an alarm. */
  state?: "raised" | "cleared";
}

export interface Frame {
  seq: number;
  base?: number;
  tick: number;
  more?: boolean;
  hash?: number;
  stream?: string;
  paused?: boolean;
  rate?: number;
  state?: Record<string, Record<string, number | null> | null>;
  index?: Record<string, Uint8Array | null>;
  blocks?: Uint8Array;
  marks?: Uint8Array;
  notices?: Notice[];
}

export interface TypeInfo {
  traits: string[];
  ports: string[];
  slots: string[];
}

export interface WorldEntry {
  kind: "world";
  name: string;
  from?: Coord;
  to?: Coord;
  planet: { pressure: number; temperature: number; moles: Record<string, number> };
  species: string[];
  types: string[];
  type_info: Record<string, TypeInfo>;
}

export interface RoomEntry {
  kind: "room";
  id: number;
  from: Coord;
  to: Coord;
  cells: number;
}

export interface PipeEntry {
  kind: "pipe";
  /** In centimetres. */
  pieces?: Coord[];
}

/** It also has a key for each of its type's ports that is joined: see `Catalogue.networksOf`. */
export interface ThingEntry {
  kind: "thing";
  type: string;
  at: Coord;
  face?: Face;
  label?: string;
  offset_cm?: Coord;
  /** A stand-in's. */
  prefab?: string;
  cable?: string;
  data?: string[];
  power?: string;
  power_output?: string;
  rocket?: string;
  filters?: string[];
}

export type IndexEntry = WorldEntry | RoomEntry | ThingEntry | PipeEntry | { kind: "cable" | "rocket" };

/** An entry with the target that names it. */
export type Named<Entry extends IndexEntry = IndexEntry> = Entry & { target: string };
