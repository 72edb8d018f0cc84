// How a pipe network's pieces join up. The world keeps only where each is, so the joints are worked out: pieces that
// touch are joined, and so are those in line across a short gap, where nothing else links them.
import type { Pipe } from "./catalogue";
import { CELL_CM, type Coord, inCells } from "./places";

/** Its ends are in cells, and differ along one axis at most. */
export type Joint = readonly [low: Coord, high: Coord];

/** The game's pipes lie on a lattice of this pitch. Those of a world file with no offsets lie a cell apart. */
const PITCH_CM = 50;
const MOST_GAP_CM = 2 * CELL_CM;

interface Neighbours {
  low: number;
  high: number;
  gapCm: number;
}

/** Each piece, by its number, with the next in line along each axis. */
function neighboursInLine(pieces: Coord[]): Neighbours[] {
  return ([0, 1, 2] as const).flatMap((axis) => {
    const lastInLine = new Map<string, { number: number; cm: number }>();
    const found: Neighbours[] = [];
    for (const [number, piece] of [...pieces.entries()].sort((a, b) => a[1][axis] - b[1][axis])) {
      const line = piece.toSpliced(axis, 1).join();
      const last = lastInLine.get(line);
      if (last) found.push({ low: last.number, high: number, gapCm: piece[axis] - last.cm });
      lastInLine.set(line, { number, cm: piece[axis] });
    }
    return found.filter(({ gapCm }) => gapCm <= MOST_GAP_CM);
  });
}

function findJoints(pieces: Coord[]): Joint[] {
  // A union-find of the pieces that are linked so far.
  const parents = pieces.map((_, number) => number);
  const parentOf = (number: number) => parents[number] ?? number;
  const rootOf = (start: number) => {
    let number = start;
    while (parentOf(number) !== number) {
      parents[number] = parentOf(parentOf(number));
      number = parentOf(number);
    }
    return number;
  };
  const touchingCm = pieces.flat().every((cm) => cm % CELL_CM === 0) ? CELL_CM : PITCH_CM;
  const points = pieces.map(inCells);
  // Each piece is joined to itself, so that one on its own is drawn too.
  const joints = points.map((point): Joint => [point, point]);
  for (const { low, high, gapCm } of neighboursInLine(pieces).sort((a, b) => a.gapCm - b.gapCm)) {
    if (gapCm > touchingCm && rootOf(low) === rootOf(high)) continue;
    parents[rootOf(low)] = rootOf(high);
    joints.push([points[low] as Coord, points[high] as Coord]);
  }
  return joints;
}

const known = new WeakMap<Pipe, Joint[]>();

export function jointsOf(pipe: Pipe): Joint[] {
  const joints = known.get(pipe) ?? findJoints(pipe.pieces ?? []);
  known.set(pipe, joints);
  return joints;
}

/** False for a network that is only a volume, or whose only pieces are vents that stand far apart. */
export const hasPath = (pipe: Pipe): boolean => jointsOf(pipe).some(([low, high]) => low !== high);
