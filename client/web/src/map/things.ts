// Doors, force fields and devices, as the map draws them.
import { ICONS, type IconName } from "../ui/icons";
import type { Thing } from "../world/catalogue";
import { type DoorState, doorState } from "../world/kinds";
import { centreOf } from "../world/places";
import type { Station } from "../world/station";
import type { ThingType } from "../world/types";
import type { Camera } from "./camera";
import { type Bar, fillBars, type Pen, type Theme } from "./canvas";
import { casingPx, wallWidthPx } from "./plan";
import { dashes } from "./sides";

/** Where a thing is on the screen. */
export interface Spot {
  thing: Thing;
  type: ThingType;
  x: number;
  y: number;
  radius: number;
}

const LEAST_SCALE_FOR_DEVICES = 7;
export const LEAST_RADIUS_FOR_ICON = 4.5;
const MOST_RADIUS = 14;

const iconPaths = new Map(Object.entries(ICONS).map(([name, outline]) => [name as IconName, new Path2D(outline)]));

const isOnWall = ({ face }: Thing): boolean => face !== undefined && face[1] !== "y";

/** Places the things in view. Those that share a cell are set out in a square inside it. */
export function layOut(station: Station, camera: Camera): Spot[] {
  const [low, high] = camera.visible(camera.scale);
  const spots: Spot[] = [];
  const place = (thing: Thing, x: number, y: number, radius: number) =>
    spots.push({ thing, type: station.catalogue.type(thing.type), x, y, radius });
  const cells = new Map<number, Thing[]>();
  for (const thing of station.catalogue.levels.get(camera.level)?.things ?? []) {
    const [x, , z] = centreOf(thing);
    if (x < low[0] || x > high[0] || z < low[2] || z > high[2]) continue;
    if (isOnWall(thing)) {
      place(thing, camera.screenX(x), camera.screenY(z), Math.max(4, camera.scale * 0.24));
    } else if (camera.scale >= LEAST_SCALE_FOR_DEVICES) {
      const key = x * 2 ** 22 + z;
      const neighbours = cells.get(key) ?? [];
      neighbours.push(thing);
      cells.set(key, neighbours);
    }
  }
  for (const things of cells.values()) {
    const columns = Math.ceil(Math.sqrt(things.length));
    const rows = Math.ceil(things.length / columns);
    const radius = Math.min(MOST_RADIUS, camera.scale * Math.min(0.29, 0.39 / columns));
    for (const [index, thing] of things.entries()) {
      const x = camera.screenX(thing.at[0]) + ((index % columns) - (columns - 1) / 2) * radius * 2.2;
      const y = camera.screenY(thing.at[2]) + (Math.floor(index / columns) - (rows - 1) / 2) * radius * 2.2;
      place(thing, x, y, radius);
    }
  }
  return spots;
}

export function drawThings(pen: Pen, spots: Spot[], station: Station, camera: Camera, theme: Theme): void {
  for (const spot of spots) {
    const { type } = spot;
    const fields = station.fields(spot.thing.target);
    const door = doorState(type, fields);
    if (type.is("wall") && isOnWall(spot.thing)) continue; // the plan has drawn it
    if (door && isOnWall(spot.thing)) {
      drawDoor(pen, spot, door, camera, theme);
    } else if (door) {
      const colour = door.startsWith("field") ? theme.field : theme.door;
      const isShut = !fields.get("CanAirPass");
      drawBadge(pen, spot, isShut ? colour : theme.panel, isShut ? theme.panel : colour, theme);
    } else if (fields.get("Error")) {
      drawBadge(pen, spot, theme.danger, theme.panel, theme);
    } else {
      const isIdle = (fields.get("On") === 0 && !type.is("ignores_on")) || fields.get("Power") === 0;
      if (!isIdle && fields.has("On")) drawBadge(pen, spot, theme.accent, theme.panel, theme);
      else drawBadge(pen, spot, theme.panel, isIdle ? theme.muted : theme.text, theme);
    }
  }
}

function drawBadge(pen: Pen, { type, x, y, radius }: Spot, ground: string, ink: string, theme: Theme): void {
  pen.fillStyle = ground;
  const icon = iconPaths.get(type.icon);
  if (radius < LEAST_RADIUS_FOR_ICON || !icon) {
    if (ground === theme.panel) pen.fillStyle = theme.wall;
    const half = Math.max(0.75, radius * 0.6);
    pen.fillRect(x - half, y - half, 2 * half, 2 * half);
    return;
  }
  pen.beginPath();
  pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius * 0.45);
  pen.fill();
  pen.strokeStyle = theme.line;
  pen.lineWidth = 1;
  pen.stroke();

  const size = radius / 10.5;
  pen.save();
  pen.transform(size, 0, 0, size, x - 8 * size, y - 8 * size);
  Object.assign(pen, { strokeStyle: ink, lineWidth: 1.5, lineCap: "round", lineJoin: "round" });
  pen.stroke(icon);
  pen.restore();
}

/** State shows in the shape, so that colour is never the only sign: a gap is where air passes. */
function drawDoor(pen: Pen, { thing, x, y }: Spot, state: DoorState, camera: Camera, theme: Theme): void {
  const isUpright = thing.face?.[1] === "x";
  const [at, middle] = isUpright ? [x, y] : [y, x];
  const half = camera.scale / 2;
  const part = (from: number, to: number): Bar => ({
    isUpright,
    at,
    from: middle + from * half,
    to: middle + to * half,
  });
  const colour = state.startsWith("field") ? theme.field : theme.door;
  const [width, rim] = [wallWidthPx(camera) + (camera.scale < 30 ? 2 : 4), casingPx(camera)];
  const fillCased = (bars: Bar[], fill: string, thickness: number) => {
    if (rim > 0) fillBars(pen, bars, theme.casing, thickness + 2 * rim, rim);
    fillBars(pen, bars, fill, thickness);
  };

  if (state === "open" || state === "field down") {
    if (rim > 0) fillBars(pen, dashes(part(-0.7, 0.7), 5), colour, 1);
    fillCased([part(-1, -0.7), part(0.7, 1)], colour, width);
  } else if (state === "unfinished") {
    fillCased(dashes(part(-1, 1), camera.scale / 3), colour, width);
  } else {
    fillCased([part(-1, 1)], colour, width);
    if (state === "locked") fillCased([part(-0.12, 0.12)], theme.wall, width + 4);
    if (state === "field up" && rim > 0) fillBars(pen, [part(-0.85, 0.85)], theme.casing, width > 4 ? width - 4 : 1);
  }
}
