// Doors, force fields and devices, as the map draws them.
import type { IconName } from "../ui/icons";
import type { Thing } from "../world/catalogue";
import { type DoorState, doorState } from "../world/kinds";
import { centreOf } from "../world/places";
import { isUnpowered } from "../world/power";
import type { Station } from "../world/station";
import type { ThingType } from "../world/types";
import type { Camera } from "./camera";
import { type Bar, fillBars, type Pen, strokeCased, strokeIcon, type Theme } from "./canvas";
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

interface Badge {
  ground: string;
  ink: string;
  /** In place of its type's. */
  icon?: IconName;
}

function badgeOf({ thing, type }: Spot, station: Station, theme: Theme): Badge {
  const fields = station.fields(thing.target);
  const filled = (ground: string): Badge => ({ ground, ink: theme.panel });
  const plain = (ink: string): Badge => ({ ground: theme.panel, ink });
  const door = doorState(type, fields);
  if (door) {
    const colour = door.startsWith("field") ? theme.field : theme.door;
    return fields.get("CanAirPass") ? plain(colour) : filled(colour);
  }
  if (type.is("stand_in")) return plain(theme.muted);
  if (fields.get("Burst")) return { ...filled(theme.danger), icon: "burst" };
  if (fields.get("Error")) return filled(theme.danger);
  if ((fields.get("On") === 0 && !type.is("ignores_on")) || fields.get("Power") === 0) return plain(theme.muted);
  return fields.has("On") ? filled(theme.accent) : plain(theme.text);
}

export function drawThings(pen: Pen, spots: Spot[], station: Station, camera: Camera, theme: Theme): void {
  for (const spot of spots) {
    const { thing, type } = spot;
    if (type.is("wall") && isOnWall(thing)) continue; // the plan has drawn it
    const door = isOnWall(thing) && doorState(type, station.fields(thing.target));
    if (door) drawDoor(pen, spot, door, camera, theme);
    else drawBadge(pen, spot, badgeOf(spot, station, theme), theme);
  }
}

/** Each in the colour of its network. What lacks power is struck through. */
export function drawPower(pen: Pen, spots: Spot[], station: Station, theme: Theme): void {
  const { catalogue } = station;
  for (const spot of spots) {
    const { thing, x, y, radius } = spot;
    const colour = catalogue.colourOf(thing.power_output ?? catalogue.powerNetwork(thing) ?? "");
    const badge = { ground: theme[colour ?? "muted"], ink: theme.panel };
    if (!isUnpowered(station, thing)) {
      drawBadge(pen, spot, badge, theme);
      continue;
    }
    drawBadge(pen, spot, { ground: theme.panel, ink: badge.ground }, theme);
    const slash = new Path2D();
    slash.moveTo(x - radius, y + radius);
    slash.lineTo(x + radius, y - radius);
    strokeCased(pen, slash, theme.danger, 2.5, theme.casing, 1);
  }
}

function drawBadge(pen: Pen, { type, x, y, radius }: Spot, { ground, ink, icon }: Badge, theme: Theme): void {
  pen.fillStyle = ground;
  if (radius < LEAST_RADIUS_FOR_ICON) {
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
  strokeIcon(pen, icon ?? type.icon, x, y, radius, ink);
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
