// The map's canvases, and the theme's colours as a canvas needs them.
import { element, themeColour } from "../ui/dom";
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

/** Runs `draw` with cells as the unit. */
export function inCells(pen: Pen, camera: Camera, draw: () => void): void {
  pen.save();
  pen.transform(camera.scale, 0, 0, -camera.scale, camera.screenX(0), camera.screenY(0));
  draw();
  pen.restore();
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

const THEME_COLOURS = [
  ...["text", "muted", "panel", "line", "accent", "danger", "map", "grid", "rock", "frame", "empty"],
  ...["wall", "casing", "window", "door", "field", "route"],
] as const;

export type Theme = Record<(typeof THEME_COLOURS)[number], string>;

export const readTheme = (): Theme =>
  Object.fromEntries(THEME_COLOURS.map((name) => [name, themeColour(name)])) as Theme;
