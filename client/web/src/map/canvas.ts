// The map's canvases, and the theme as a canvas needs them.
import { NETWORK_COLOURS } from "../ui/colours";
import { element, themeValue } from "../ui/dom";
import { ICONS, type IconName } from "../ui/icons";
import type { Camera } from "./camera";

export type Pen = CanvasRenderingContext2D;

export type Point = readonly [x: number, y: number];

export function createPen(): Pen {
  const pen = element("canvas").getContext("2d");
  if (!pen) throw new Error("This browser has no 2D canvas.");
  return pen;
}

/** Empties the canvas, and leaves it as large as the map, with CSS pixels as its unit. */
export function startDrawing(pen: Pen, camera: Camera): void {
  const width = Math.round(camera.width * devicePixelRatio);
  const height = Math.round(camera.height * devicePixelRatio);
  if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, camera.width, camera.height);
}

/** A level or upright line on the screen. */
export interface Bar {
  isUpright: boolean;
  /** Its x if it is upright, else its y. */
  at: number;
  from: number;
  to: number;
}

/** Fills whole pixels, which is both sharper and far quicker than a stroke. `reach` lengthens each end. */
export function fillBars(pen: Pen, bars: Bar[], colour: string, width: number, reach = 0): void {
  const ratio = devicePixelRatio;
  const snap = (position: number) => Math.round(position * ratio) / ratio;
  const thickness = snap(width);
  pen.fillStyle = colour;
  for (const { isUpright, at, from, to } of bars) {
    const [side, start] = [snap(at - thickness / 2), snap(from - reach)];
    const length = snap(to + reach) - start;
    if (isUpright) pen.fillRect(side, start, thickness, length);
    else pen.fillRect(start, side, length, thickness);
  }
}

/** Strokes a line over a wider one, so that it stands out on any colour of the scale. */
export function strokeCased(pen: Pen, path: Path2D, colour: string, width: number, casing: string, rim: number): void {
  pen.strokeStyle = casing;
  pen.lineWidth = width + 2 * rim;
  pen.stroke(path);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke(path);
}

const iconPaths = new Map(Object.entries(ICONS).map(([name, outline]) => [name, new Path2D(outline)]));

/** Strokes an icon, to fit a badge of this radius. */
export function strokeIcon(pen: Pen, name: IconName, x: number, y: number, radius: number, colour: string): void {
  const size = radius / 10.5;
  pen.save();
  pen.transform(size, 0, 0, size, x - 8 * size, y - 8 * size);
  Object.assign(pen, { strokeStyle: colour, lineWidth: 1.5, lineCap: "round", lineJoin: "round" });
  pen.stroke(iconPaths.get(name) ?? new Path2D());
  pen.restore();
}

/** Draws a small square picture once, and copies it to each of `centres`: a large base may have thousands. */
export function stamp(pen: Pen, centres: Point[], sidePx: number, draw: (pen: Pen) => void): void {
  if (centres.length === 0) return;
  const ratio = devicePixelRatio;
  const picture = createPen();
  const side = Math.max(1, Math.round(sidePx * ratio));
  Object.assign(picture.canvas, { width: side, height: side });
  picture.scale(ratio, ratio);
  draw(picture);
  const snap = (position: number) => Math.round((position - sidePx / 2) * ratio) / ratio;
  for (const [x, y] of centres) pen.drawImage(picture.canvas, snap(x), snap(y), side / ratio, side / ratio);
}

const THEME_VALUES = [
  ...["text", "muted", "panel", "line", "accent", "danger", "map", "grid", "rock", "frame", "empty"],
  ...["wall", "casing", "window", "door", "field", "route", "fire", "ice", "sans"],
  ...NETWORK_COLOURS,
] as const;

export type Theme = Record<(typeof THEME_VALUES)[number], string>;

export const readTheme = (): Theme => Object.fromEntries(THEME_VALUES.map((name) => [name, themeValue(name)])) as Theme;
