// The bottom layer of the map: an image with a pixel for each cell in view, drawn enlarged.
import { type Block, Seat } from "../world/block";
import { BLOCK_SIDE, type Box, slotOf } from "../world/places";
import type { Replica } from "../world/replica";
import type { Camera } from "./camera";
import { createPen, startDrawing, type Theme } from "./canvas";
import { PALETTE_STEPS } from "./palettes";
import type { Scale } from "./shading";

const SAMPLE_COUNT = 1024;

const DENSE_KPA = 25;

/** Thin gas under the open sky is drawn faint, so that the station stands out from its plumes. By whole kPa. */
const OUTDOOR_MASKS = new Uint32Array(
  Uint8Array.from({ length: 4 * DENSE_KPA + 4 }, (_, byte) => (byte % 4 < 3 ? 255 : 56 + byte)).buffer,
);

export class CellLayer {
  readonly pen = createPen();
  private readonly small = createPen();
  private image = new ImageData(1, 1);
  private paintedFor: unknown[] = [];
  private solids: { theme: Theme; pixels: Uint32Array } | undefined;

  draw(replica: Replica, camera: Camera, scale: Scale, theme: Theme): void {
    // The image reaches a little past the view, so that most steps of a drag only move it.
    const [low, high] = camera.visible();
    const [left, bottom, right, top] = [low[0] & ~15, low[2] & ~15, high[0] | 15, high[2] | 15];
    const inputs = [replica.cellsVersion, scale, scale.chosen, theme, camera.level, left, bottom, right, top];
    if (inputs.some((input, index) => input !== this.paintedFor[index]))
      this.paint(
        replica,
        [
          [left, camera.level, bottom],
          [right, camera.level, top],
        ],
        scale,
        theme,
      );
    this.paintedFor = inputs;

    startDrawing(this.pen, camera);
    this.pen.imageSmoothingEnabled = false;
    const [x, y] = [camera.screenX(left - 0.5), camera.screenY(top + 0.5)];
    this.pen.drawImage(this.small.canvas, x, y, this.image.width * camera.scale, this.image.height * camera.scale);
  }

  private paint(replica: Replica, box: Box, scale: Scale, theme: Theme): void {
    const [[left, level, bottom], [right, , top]] = box;
    const blocks = [...replica.blocksOnLevel(level)].filter((block) => overlaps(block, box));
    scale.level = level;
    scale.widen(sample(blocks, level, scale));

    const [rock = 0, frame = 0, empty = 0] = this.solidPixels(theme);
    const [width, height] = [right - left + 1, top - bottom + 1];
    const pixels = this.blankPixels(width, height);
    const { shading, range } = scale;
    const [low, perUnit] = [range[0], (PALETTE_STEPS - 1) / (range[1] - range[0])];

    const pixelOf = (block: Block, slot: number): number => {
      if (block.isRock(slot)) return rock;
      if (!block.isPresent(slot)) return block.stopsAir(slot, Seat.centre) ? frame : 0;
      const value = shading.ofCell(block, slot);
      if (Number.isNaN(value)) return isInside(block, slot) ? empty : 0;
      const step = Math.min(PALETTE_STEPS - 1, Math.max(0, (value - low) * perUnit));
      const pixel = shading.palette.pixels[step | 0] ?? 0;
      return isInside(block, slot)
        ? pixel
        : pixel & (OUTDOOR_MASKS[Math.min(DENSE_KPA, block.pressure(slot)) | 0] ?? 0);
    };
    for (const block of blocks)
      for (let z = block.z * BLOCK_SIDE; z < (block.z + 1) * BLOCK_SIDE; z++)
        for (let x = block.x * BLOCK_SIDE; x < (block.x + 1) * BLOCK_SIDE; x++)
          pixels[(top - z) * width + x - left] = pixelOf(block, slotOf(x, level, z));
    this.small.putImageData(this.image, 0, 0);
  }

  private blankPixels(width: number, height: number): Uint32Array {
    if (this.image.width !== width || this.image.height !== height) {
      this.image = new ImageData(width, height);
      Object.assign(this.small.canvas, { width, height });
    }
    return new Uint32Array(this.image.data.buffer).fill(0);
  }

  /** A canvas turns the theme's CSS colours into pixels. */
  private solidPixels(theme: Theme): Uint32Array {
    if (this.solids?.theme === theme) return this.solids.pixels;
    const pen = createPen();
    const colours = [theme.rock, theme.frame, theme.empty];
    for (const [index, colour] of colours.entries()) {
      pen.fillStyle = colour;
      pen.fillRect(index, 0, 1, 1);
    }
    this.solids = { theme, pixels: new Uint32Array(pen.getImageData(0, 0, colours.length, 1).data.buffer) };
    return this.solids.pixels;
  }
}

/** A breached room is outdoors by the rules, but is still part of the station. */
const isInside = (block: Block, slot: number): boolean => block.isIndoors(slot) || block.roomId(slot) >= 0;

const overlaps = ({ x, z }: Block, [low, high]: Box): boolean =>
  x >= low[0] >> 2 && x <= high[0] >> 2 && z >= low[2] >> 2 && z <= high[2] >> 2;

/** Values from across the view: of its rooms and indoor cells if it has any. */
function sample(blocks: Block[], level: number, { shading }: Scale): Float32Array {
  const indoors: number[] = [];
  const outdoors: number[] = [];
  const cellCount = blocks.length * BLOCK_SIDE ** 2;
  // An odd stride reaches every slot of a block.
  for (let cell = 0; cell < cellCount; cell += Math.floor(cellCount / SAMPLE_COUNT) | 1) {
    const [block, slot] = [blocks[cell >> 4], slotOf(cell, level, cell >> 2)];
    if (!block?.isPresent(slot)) continue;
    const value = shading.ofCell(block, slot);
    if (!Number.isNaN(value)) (isInside(block, slot) ? indoors : outdoors).push(value);
  }
  return Float32Array.from(indoors.length > 0 ? indoors : outdoors);
}
