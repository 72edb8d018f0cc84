// Where the map looks: down on one level, with x to the right and z up the screen. A cell's centre has whole
// coordinates.
import type { Box, Coord } from "../world/places";

const LEAST_SCALE = 1;
const MOST_SCALE = 160;
const MOST_FITTED_SCALE = 88;
const FIT_MARGIN_PX = 48;

export class Camera {
  x = 0;
  z = 0;
  level = 0;
  /** Pixels to a cell. */
  scale = 32;
  width = 1;
  height = 1;
  /** The pixels at the top and the bottom that the map's tools float over. */
  covered = { top: 0, bottom: 0 };

  screenX(x: number): number {
    return this.width / 2 + (x - this.x) * this.scale;
  }

  screenY(z: number): number {
    return this.height / 2 - (z - this.z) * this.scale;
  }

  pointAt(screenX: number, screenY: number): Coord {
    return [
      this.x + (screenX - this.width / 2) / this.scale,
      this.level,
      this.z - (screenY - this.height / 2) / this.scale,
    ];
  }

  /** The cells in view, with `margin` pixels more on each side. */
  visible(margin = 0): Box {
    const [left, , top] = this.pointAt(-margin, -margin);
    const [right, , bottom] = this.pointAt(this.width + margin, this.height + margin);
    return [
      [Math.round(left), this.level, Math.round(bottom)],
      [Math.round(right), this.level, Math.round(top)],
    ];
  }

  /** The whole cells that are in sight, clear of the tools. */
  inSight(): Box {
    const [left, , top] = this.pointAt(0, this.covered.top);
    const [right, , bottom] = this.pointAt(this.width, this.height - this.covered.bottom);
    return [
      [Math.ceil(left + 0.5), this.level, Math.ceil(bottom + 0.5)],
      [Math.floor(right - 0.5), this.level, Math.floor(top - 0.5)],
    ];
  }

  pan(rightPx: number, downPx: number): void {
    this.x -= rightPx / this.scale;
    this.z += downPx / this.scale;
  }

  /** The point under (screenX, screenY) stays where it is. */
  zoom(factor: number, screenX = this.width / 2, screenY = this.height / 2): void {
    const [x, , z] = this.pointAt(screenX, screenY);
    this.scale = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, this.scale * factor));
    this.pan(screenX - this.screenX(x), screenY - this.screenY(z));
  }

  fit([low, high]: Box, mostScale = MOST_FITTED_SCALE): void {
    const room = (pixels: number) => Math.max(pixels - 2 * FIT_MARGIN_PX, pixels * 0.86);
    const across = room(this.width) / (high[0] - low[0] + 1);
    const up = room(this.height - this.covered.top - this.covered.bottom) / (high[2] - low[2] + 1);
    this.scale = Math.max(LEAST_SCALE, Math.min(across, up, mostScale));
    this.x = (low[0] + high[0]) / 2;
    this.z = (low[2] + high[2]) / 2 + (this.covered.top - this.covered.bottom) / 2 / this.scale;
  }
}
