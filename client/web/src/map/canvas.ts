// The map's canvases, and the theme as a canvas needs them.
import { element, themeValue } from "../ui/dom";
import type { Camera } from "./camera";

export type Pen = CanvasRenderingContext2D;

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

const THEME_VALUES = [
  ...["text", "muted", "panel", "line", "accent", "danger", "map", "grid", "rock", "frame", "empty"],
  ...["wall", "casing", "window", "door", "field", "route", "sans"],
] as const;

export type Theme = Record<(typeof THEME_VALUES)[number], string>;

export const readTheme = (): Theme => Object.fromEntries(THEME_VALUES.map((name) => [name, themeValue(name)])) as Theme;
