// Which level the map opens on, and what part of a level it fits.
import type { Catalogue, Level } from "../world/catalogue";
import { type Box, boxAround } from "../world/places";

/** Devices are where people live. Floor space counts for less, or the largest cave would win. */
function interest({ rooms, things }: Level): number {
  const floorCells = rooms.map((room) => room.cells / (room.to[1] - room.from[1] + 1));
  return things.length + floorCells.reduce((sum, cells) => sum + Math.sqrt(cells), 0);
}

export function openingLevel({ levels, world }: Catalogue): number {
  const ranked = [...levels].map(([y, level]) => ({ y, score: interest(level) }));
  ranked.sort((a, b) => b.score - a.score || a.y - b.y);
  return ranked[0]?.y ?? (world?.from && world.to ? Math.round((world.from[1] + world.to[1]) / 2) : 0);
}

/** Parts of a level that are further apart than this, in cells, are different sites. */
const SITE_GAP = 16;
/** A site with less than this share of the level's rooms and things is an outpost. */
const LEAST_SHARE = 0.1;

/** Drops what stands alone along one axis, so that a far outpost does not shrink the base to a dot. */
function withoutOutposts(boxes: Box[], axis: 0 | 2): Box[] {
  const sites: Box[][] = [];
  let reach = Number.NEGATIVE_INFINITY;
  for (const box of boxes.toSorted((a, b) => a[0][axis] - b[0][axis])) {
    if (box[0][axis] > reach + SITE_GAP) sites.push([]);
    sites.at(-1)?.push(box);
    reach = Math.max(reach, box[1][axis]);
  }
  const kept = sites.filter((site) => site.length >= boxes.length * LEAST_SHARE).flat();
  return kept.length >= boxes.length / 2 ? kept : boxes;
}

export const levelBoxes = (level: Level | undefined): Box[] => [
  ...(level?.rooms ?? []).map((room): Box => [room.from, room.to]),
  ...(level?.things ?? []).map(({ at }): Box => [at, at]),
];

export function stationBox({ levels, world }: Catalogue, y: number): Box {
  const level = levels.get(y);
  const boxes = (level ? [level] : [...levels.values()]).flatMap(levelBoxes);
  return (
    boxAround(withoutOutposts(withoutOutposts(boxes, 0), 2)) ?? [world?.from ?? [-4, 0, -4], world?.to ?? [4, 0, 4]]
  );
}
