// The middle layer of the map: the walls of one level. It is traced again only when the geometry changes.
import { type Block, Seat } from "../world/block";
import type { Room } from "../world/catalogue";
import { BLOCK_SIDE, type Coord, slotOf } from "../world/places";
import type { Station } from "../world/station";
import type { Camera } from "./camera";
import { inCells, type Pen, startDrawing, strokeCased, type Theme } from "./canvas";

const LEAST_SCALE_FOR_GRID = 14;

export const wallWidthPx = (camera: Camera): number => Math.min(5, Math.max(1, camera.scale / 12));

/** Adds the side that the cell (x, z) shares with the next one along `seat`. */
function addSide(path: Path2D, x: number, z: number, seat: Seat): void {
  const [alongX, alongZ] = seat === Seat.x ? [0, 0.5] : [0.5, 0];
  const [middleX, middleZ] = seat === Seat.x ? [x + 0.5, z] : [x, z + 0.5];
  path.moveTo(middleX - alongX, middleZ - alongZ);
  path.lineTo(middleX + alongX, middleZ + alongZ);
}

export class Plan {
  /** Where each room's name goes, largest room first, and how many cells across it is on this level. */
  readonly labels: { room: Room; at: Coord; width: number }[] = [];
  private readonly walls = new Path2D();
  private readonly windows = new Path2D();
  private readonly unfinished = new Path2D();
  private readonly openFrames = new Path2D();
  private readonly roomCells = new Map<number, Coord[]>();
  private readonly outlines = new Map<number, Path2D>();
  private readonly geometryVersion: object;

  constructor(
    private readonly station: Station,
    readonly level: number,
  ) {
    this.geometryVersion = station.replica.geometryVersion;
    const types = station.catalogue.world?.types ?? [];
    for (const block of station.replica.blocksOnLevel(level))
      for (let z = block.z * BLOCK_SIDE; z < (block.z + 1) * BLOCK_SIDE; z++)
        for (let x = block.x * BLOCK_SIDE; x < (block.x + 1) * BLOCK_SIDE; x++) this.trace(block, x, z, types);

    for (const [id, cells] of [...this.roomCells].sort((a, b) => b[1].length - a[1].length)) {
      const room = station.catalogue.room(id);
      if (room) this.labels.push({ room, at: this.labelPlace(cells), width: room.to[0] - room.from[0] + 1 });
    }
  }

  isCurrent(level: number): boolean {
    return level === this.level && this.geometryVersion === this.station.replica.geometryVersion;
  }

  /** The edge of a room's cells, whether or not walls stand on it. */
  outline(room: Room): Path2D {
    const known = this.outlines.get(room.id);
    if (known) return known;
    const path = new Path2D();
    const isOutside = (x: number, z: number) => this.station.roomAt([x, this.level, z])?.id !== room.id;
    for (const [x, , z] of this.roomCells.get(room.id) ?? []) {
      if (isOutside(x + 1, z)) addSide(path, x, z, Seat.x);
      if (isOutside(x - 1, z)) addSide(path, x - 1, z, Seat.x);
      if (isOutside(x, z + 1)) addSide(path, x, z, Seat.z);
      if (isOutside(x, z - 1)) addSide(path, x, z - 1, Seat.z);
    }
    this.outlines.set(room.id, path);
    return path;
  }

  draw(pen: Pen, camera: Camera, theme: Theme): void {
    startDrawing(pen, camera);
    if (camera.scale >= LEAST_SCALE_FOR_GRID) drawGrid(pen, camera, theme);
    inCells(pen, camera, () => {
      const pixel = 1 / camera.scale;
      const width = wallWidthPx(camera) * pixel;
      const rim = Math.min(1, camera.scale / 16) * pixel;
      pen.lineWidth = pixel;
      pen.strokeStyle = theme.frame;
      pen.stroke(this.openFrames);
      pen.setLineDash([0.12, 0.08]);
      strokeCased(pen, this.unfinished, theme.wall, width * 0.6, theme.casing, rim);
      pen.setLineDash([]);
      pen.lineCap = "square";
      strokeCased(pen, this.walls, theme.wall, width, theme.casing, rim);
      pen.lineCap = "butt";
      strokeCased(pen, this.windows, theme.window, width * 0.6, theme.wall, width * 0.2);
    });
  }

  private trace(block: Block, x: number, z: number, types: string[]): void {
    const slot = slotOf(x, this.level, z);
    for (const seat of [Seat.x, Seat.z]) {
      const type = types[block.structure(slot, seat)];
      if (type !== "wall" && type !== "window") continue;
      if (!block.stopsAir(slot, seat)) addSide(this.unfinished, x, z, seat);
      else addSide(type === "wall" ? this.walls : this.windows, x, z, seat);
    }
    if (types[block.structure(slot, Seat.centre)] === "frame" && !block.stopsAir(slot, Seat.centre))
      this.openFrames.rect(x - 0.38, z - 0.38, 0.76, 0.76);

    const room = block.roomId(slot);
    if (room < 0) return;
    const cells = this.roomCells.get(room) ?? [];
    cells.push([x, this.level, z]);
    this.roomCells.set(room, cells);
  }

  /** The room's own cell that is nearest to its middle, and clear of devices if one near there is. */
  private labelPlace(cells: Coord[]): Coord {
    const mean = (axis: 0 | 2) => cells.reduce((sum, cell) => sum + cell[axis], 0) / cells.length;
    const [x, z] = [mean(0), mean(2)];
    const distance = (cell: Coord) => Math.hypot(1.2 * (cell[0] - x), cell[2] - z);
    const least = cells.reduce((nearest, cell) => Math.min(nearest, distance(cell)), Number.POSITIVE_INFINITY);
    const near = cells.filter((cell) => distance(cell) <= least + 2).sort((a, b) => distance(a) - distance(b));
    return near.find((at) => this.station.catalogue.thingsAt({ at }).length === 0) ?? near[0] ?? [x, this.level, z];
  }
}

function drawGrid(pen: Pen, camera: Camera, theme: Theme): void {
  const [low, high] = camera.visible();
  pen.fillStyle = theme.grid;
  for (let x = low[0]; x <= high[0]; x++) pen.fillRect(Math.floor(camera.screenX(x + 0.5)), 0, 1, camera.height);
  for (let z = low[2]; z <= high[2]; z++) pen.fillRect(0, Math.floor(camera.screenY(z + 0.5)), camera.width, 1);
}
