// Cells, faces and boxes, and the targets that name them.

export type Coord = readonly [x: number, y: number, z: number];
export type Box = readonly [low: Coord, high: Coord];

export const FACES = ["+x", "-x", "+y", "-y", "+z", "-z"] as const;
export type Face = (typeof FACES)[number];

/** A cell, or one of its faces. */
export interface Place {
  at: Coord;
  face?: Face | undefined;
}

/** The world ends this many cells from 0, and the server refuses a coordinate beyond. */
export const MOST_COORDINATE = 1_000_000;

export const intoWorld = (position: number): number => Math.min(MOST_COORDINATE, Math.max(-MOST_COORDINATE, position));

export const CELL_CM = 200;
export const BLOCK_SIDE = 4;
export const slotOf = (x: number, y: number, z: number): number => (x & 3) | ((y & 3) << 2) | ((z & 3) << 4);

const DIRECTIONS: Record<Face, Coord> = {
  "+x": [1, 0, 0],
  "-x": [-1, 0, 0],
  "+y": [0, 1, 0],
  "-y": [0, -1, 0],
  "+z": [0, 0, 1],
  "-z": [0, 0, -1],
};

/** The point `distance` cells from `at`, through `face`. */
export function step(at: Coord, face: Face, distance = 1): Coord {
  const [x, y, z] = DIRECTIONS[face];
  return [at[0] + x * distance, at[1] + y * distance, at[2] + z * distance];
}

export const centreOf = ({ at, face }: Place): Coord => (face ? step(at, face, 0.5) : at);

/** A floor or a ceiling is part of both levels that it divides. */
export const isOnLevel = (place: Place, level: number): boolean => Math.abs(centreOf(place)[1] - level) < 1;

export const inCells = ([x, y, z]: Coord): Coord => [x / CELL_CM, y / CELL_CM, z / CELL_CM];

export const cellOf = ([x, y, z]: Coord): Coord => [Math.round(x), Math.round(y), Math.round(z)];

export const distanceBetween = (a: Coord, b: Coord): number => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

export const placeTarget = ({ at, face }: Place): string =>
  face ? `face/${at.join("/")}/${face}` : `cell/${at.join("/")}`;

export function parsePlace(target: string): Place | undefined {
  const [, kind, x, y, z, face] = /^(cell|face)\/(-?\d+)\/(-?\d+)\/(-?\d+)(?:\/([+-][xyz]))?$/.exec(target) ?? [];
  if (!kind || (kind === "face") !== (face !== undefined)) return undefined;
  return { at: [Number(x), Number(y), Number(z)], face: face as Face | undefined };
}

const combine = (a: Coord, b: Coord, pick: (a: number, b: number) => number): Coord => [
  pick(a[0], b[0]),
  pick(a[1], b[1]),
  pick(a[2], b[2]),
];

export function boxAround(boxes: Box[]): Box | undefined {
  if (boxes.length === 0) return undefined;
  return boxes.reduce((a, b) => [combine(a[0], b[0], Math.min), combine(a[1], b[1], Math.max)]);
}

export const boxHolds = (outer: Box, inner: Box): boolean =>
  ([0, 1, 2] as const).every((axis) => outer[0][axis] <= inner[0][axis] && inner[1][axis] <= outer[1][axis]);

export const boxesMeet = (a: Box, b: Box): boolean =>
  ([0, 1, 2] as const).every((axis) => a[0][axis] <= b[1][axis] && b[0][axis] <= a[1][axis]);

export const boxArea = ([low, high]: Box): number => (high[0] - low[0] + 1) * (high[2] - low[2] + 1);
