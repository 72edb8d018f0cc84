// The pointer, touch and the keyboard, on the map.
import type { Coord } from "../world/places";
import type { MapView } from "./view";

const LEAST_DRAG_PX = 4;
const KEY_PAN_PX = 80;

const ARROWS = new Map([
  ["ArrowLeft", [-1, 0] as const],
  ["ArrowRight", [1, 0] as const],
  ["ArrowUp", [0, 1] as const],
  ["ArrowDown", [0, -1] as const],
]);

/** `point` hears of the thing or wall under the pointer, and `pick` of what is clicked. */
export function followGestures(
  map: MapView,
  point: (target: string | undefined) => void,
  pick: (target: string) => void,
): void {
  const surface = map.element;
  const pressed = new Map<number, { x: number; y: number }>();
  let draggedPx = 0;

  const setCursor = (at: Coord | undefined, object?: string) => {
    map.cursor = at;
    surface.classList.toggle("pointing", object !== undefined);
    point(object);
    map.redraw();
  };

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    if (pressed.size === 0) draggedPx = 0;
    pressed.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
  });

  surface.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const before = pressed.get(pointerId);
    if (!before) return setCursor(map.cellAt(x, y), map.objectAt(x, y));
    pressed.set(pointerId, { x, y });
    draggedPx += Math.hypot(x - before.x, y - before.y);
    if (draggedPx < LEAST_DRAG_PX) return;
    const other = [...pressed].find(([id]) => id !== pointerId)?.[1];
    map.move((camera) => {
      if (!other) return camera.pan(x - before.x, y - before.y);
      const spread = (finger: typeof other) => Math.max(1, Math.hypot(finger.x - other.x, finger.y - other.y));
      camera.zoom(spread({ x, y }) / spread(before), other.x, other.y);
    });
  });

  surface.addEventListener("pointerup", ({ pointerId, offsetX: x, offsetY: y }) => {
    if (pressed.delete(pointerId) && draggedPx < LEAST_DRAG_PX)
      pick(map.objectAt(x, y) ?? map.spaceAt(map.cellAt(x, y)));
  });
  surface.addEventListener("pointercancel", ({ pointerId }) => pressed.delete(pointerId));
  for (const leaving of ["pointerleave", "blur"]) surface.addEventListener(leaving, () => setCursor(undefined));

  const zoomByWheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    // A pinch on a touchpad arrives as small steps with Ctrl held.
    map.move((camera) => camera.zoom(Math.exp(-pixels / (event.ctrlKey ? 120 : 500)), event.offsetX, event.offsetY));
  };
  surface.addEventListener("wheel", zoomByWheel, { passive: false });

  surface.addEventListener("keydown", (event) => {
    const { camera } = map;
    const arrow = ARROWS.get(event.key);
    const at = map.cursor ?? map.cellAt(camera.width / 2, camera.height / 2);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") {
      pick(map.spaceAt(at));
    } else if (arrow && event.shiftKey) {
      map.move(() => camera.pan(-arrow[0] * KEY_PAN_PX, arrow[1] * KEY_PAN_PX));
    } else if (arrow) {
      const next: Coord = map.cursor ? [at[0] + arrow[0], at[1], at[2] + arrow[1]] : at;
      const overshoot = (pixel: number, size: number) => Math.min(Math.max(pixel, size * 0.15), size * 0.85) - pixel;
      const right = overshoot(camera.screenX(next[0]), camera.width);
      const down = overshoot(camera.screenY(next[2]), camera.height);
      if (right || down) map.move(() => camera.pan(right, down));
      setCursor(next);
    } else {
      return;
    }
    event.preventDefault();
  });
}
