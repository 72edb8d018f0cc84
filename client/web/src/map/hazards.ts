// Fire and ice, on the cells that have them.
import type { Hazard } from "../world/hazards";
import { boxHolds } from "../world/places";
import type { Camera } from "./camera";
import { type Pen, type Point, stamp, strokeIcon, type Theme } from "./canvas";

const LEAST_SCALE_FOR_ICONS = 16;
const MOST_RADIUS = 10;

/** Each has a corner of its cell, which leaves the middle to devices and the cell's own colour in sight. */
const CORNERS = { fire: [-1, -1], ice: [-1, 1] } as const;

export function drawHazards(pen: Pen, hazards: Hazard[], camera: Camera, theme: Theme): void {
  const visible = camera.visible();
  const inView = hazards.filter(({ at }) => boxHolds(visible, [at, at]));
  const cells = {
    fire: inView.filter(({ isBurning }) => isBurning),
    ice: inView.filter(({ iceMoles }) => iceMoles > 0),
  };
  const radius = Math.max(0.5, Math.min(MOST_RADIUS, camera.scale * 0.36));
  const reach = Math.max(0, camera.scale * 0.45 - radius);
  for (const kind of ["ice", "fire"] as const) {
    const [right, down] = CORNERS[kind];
    const centres = cells[kind].map(
      ({ at }): Point => [camera.screenX(at[0]) + right * reach, camera.screenY(at[2]) + down * reach],
    );
    if (camera.scale < LEAST_SCALE_FOR_ICONS) {
      pen.fillStyle = theme[kind];
      for (const [x, y] of centres) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
      continue;
    }
    stamp(pen, centres, 2 * radius, (picture) => {
      picture.fillStyle = theme[kind];
      picture.arc(radius, radius, radius, 0, 2 * Math.PI);
      picture.fill();
      strokeIcon(picture, kind, radius, radius, radius, theme.panel);
    });
  }
}
