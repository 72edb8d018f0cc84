// The middle layer of the map: the walls of one level. It is traced again only when the geometry changes.
import { type Block, Seat } from "../world/block";
import type { Catalogue, Room } from "../world/catalogue";
import { BLOCK_SIDE, type Coord, slotOf } from "../world/places";
import type { Station } from "../world/station";
import type { Camera } from "./camera";
import { fillBars, type Pen, startDrawing, type Theme } from "./canvas";
import { dashes, Sides } from "./sides";

const LEAST_SCALE_FOR_GRID = 14;
const MOST_LABEL_PLACES = 40;
const UPRIGHT_SEATS = [Seat.x, Seat.z];

export const wallWidthPx = (camera: Camera): number => Math.round(Math.min(5, Math.max(1, camera.scale / 12)));

/** The rim of the map's own colour round a wall or a door, which parts it from any colour of the scale. */
export const casingPx = (camera: Camera): number => (camera.scale < 10 ? 0 : 1);

export class Plan {
  /** The rooms on this level, largest first. */
  readonly rooms: Room[];
  private readonly walls = new Sides();
  private readonly windows = new Sides();
  private readonly unfinished = new Sides();
  private readonly openFrames: Coord[] = [];
  private readonly roomCells = new Map<number, Coord[]>();
  private readonly placesByRoom = new Map<number, Coord[]>();
  private readonly geometryVersion: object;

  constructor(
    private readonly station: Station,
    readonly level: number,
  ) {
    this.geometryVersion = station.replica.geometryVersion;
    for (const block of [...station.replica.blocksOnLevel(level)].sort((a, b) => a.z - b.z || a.x - b.x))
      for (let z = block.z * BLOCK_SIDE; z < (block.z + 1) * BLOCK_SIDE; z++)
        for (let x = block.x * BLOCK_SIDE; x < (block.x + 1) * BLOCK_SIDE; x++)
          this.trace(block, x, z, station.catalogue);
    this.rooms = [...this.roomCells]
      .sort((a, b) => b[1].length - a[1].length)
      .flatMap(([id]) => station.catalogue.room(id) ?? []);
  }

  isCurrent(level: number): boolean {
    return level === this.level && this.geometryVersion === this.station.replica.geometryVersion;
  }

  /** The edge of a room's cells, whether or not walls stand on it. */
  private outline(room: Room): Sides {
    const sides = new Sides();
    const isOutside = (x: number, z: number) => this.station.roomAt([x, this.level, z])?.id !== room.id;
    for (const [x, , z] of this.roomCells.get(room.id) ?? []) {
      if (isOutside(x + 1, z)) sides.add(x, z, Seat.x);
      if (isOutside(x - 1, z)) sides.add(x - 1, z, Seat.x);
      if (isOutside(x, z + 1)) sides.add(x, z, Seat.z);
      if (isOutside(x, z - 1)) sides.add(x, z - 1, Seat.z);
    }
    return sides;
  }

  /** Where a room's name might go, best first: its middle if that is its own floor, then its cells outwards. */
  labelPlaces(room: Room): Coord[] {
    const known = this.placesByRoom.get(room.id);
    if (known) return known;
    const cells = this.roomCells.get(room.id) ?? [];
    const mean = (axis: 0 | 2) => cells.reduce((sum, cell) => sum + cell[axis], 0) / cells.length;
    const [x, z] = [mean(0), mean(2)];
    const distance = (cell: Coord) => 1.5 * (cell[0] - x) ** 2 + (cell[2] - z) ** 2;
    const places = cells.toSorted((a, b) => distance(a) - distance(b)).slice(0, MOST_LABEL_PLACES);
    if (this.station.roomAt([Math.round(x), this.level, Math.round(z)])?.id === room.id)
      places.unshift([x, this.level, z]);
    this.placesByRoom.set(room.id, places);
    return places;
  }

  draw(pen: Pen, camera: Camera, theme: Theme, selected: string | undefined): void {
    startDrawing(pen, camera);
    if (camera.scale >= LEAST_SCALE_FOR_GRID) drawGrid(pen, camera, theme);
    const side = Math.round(camera.scale * 0.76);
    Object.assign(pen, { strokeStyle: theme.frame, lineWidth: 1 });
    for (const [x, , z] of this.openFrames)
      pen.strokeRect(
        Math.floor(camera.screenX(x - 0.38)) + 0.5,
        Math.floor(camera.screenY(z + 0.38)) + 0.5,
        side,
        side,
      );

    const [width, rim] = [wallWidthPx(camera), casingPx(camera)];
    const [walls, windows] = [this.walls.onScreen(camera), this.windows.onScreen(camera)];
    const unfinished = this.unfinished.onScreen(camera).flatMap((bar) => dashes(bar, Math.max(5, camera.scale / 4)));
    if (rim > 0) fillBars(pen, [...walls, ...windows], theme.casing, width + 2 * rim, width / 2 + rim);
    const room = this.rooms.find(({ target }) => target === selected);
    if (room) fillBars(pen, this.outline(room).onScreen(camera), theme.accent, width + 6, width / 2 + 3);
    fillBars(pen, [...walls, ...windows], theme.wall, width, width / 2);
    fillBars(pen, windows, theme.window, width > 3 ? width - 2 : width, -width / 2);
    fillBars(pen, unfinished, theme.wall, Math.ceil(width / 2));
  }

  private trace(block: Block, x: number, z: number, catalogue: Catalogue): void {
    const slot = slotOf(x, this.level, z);
    for (const seat of UPRIGHT_SEATS) {
      const type = catalogue.structureType(block.structure(slot, seat));
      if (!type || type.is("door")) continue;
      if (!block.stopsAir(slot, seat)) this.unfinished.add(x, z, seat);
      else (type.is("transparent") ? this.windows : this.walls).add(x, z, seat);
    }
    const centre = catalogue.structureType(block.structure(slot, Seat.centre));
    if (centre?.is("frame") && !block.stopsAir(slot, Seat.centre)) this.openFrames.push([x, this.level, z]);

    const room = block.roomId(slot);
    if (room < 0) return;
    const cells = this.roomCells.get(room);
    if (cells) cells.push([x, this.level, z]);
    else this.roomCells.set(room, [[x, this.level, z]]);
  }
}

function drawGrid(pen: Pen, camera: Camera, theme: Theme): void {
  const [low, high] = camera.visible();
  pen.fillStyle = theme.grid;
  for (let x = low[0]; x <= high[0]; x++) pen.fillRect(Math.floor(camera.screenX(x + 0.5)), 0, 1, camera.height);
  for (let z = low[2]; z <= high[2]; z++) pen.fillRect(0, Math.floor(camera.screenY(z + 0.5)), camera.width, 1);
}
