// The pointer, touch and the keyboard, on the map.
import type { Coord } from "../world/places";
import type { MapView } from "./view";

/** How far a press may slide and still be a click, and how far from a thing it may land. A finger is less exact. */
const MOUSE = { slidePx: 6, reachPx: 1 };
const FINGER = { slidePx: 12, reachPx: 8 };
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
  /** Where the press began, for as long as it may be a click. */
  let click: { x: number; y: number; slidePx: number; reachPx: number } | undefined;

  const setCursor = (at: Coord | undefined, object?: string) => {
    map.cursor = at;
    surface.classList.toggle("pointing", object !== undefined);
    point(object);
    map.redraw();
  };

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    const at = { x: event.offsetX, y: event.offsetY };
    click = pressed.size === 0 ? { ...at, ...(event.pointerType === "mouse" ? MOUSE : FINGER) } : undefined;
    pressed.set(event.pointerId, at);
  });

  surface.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const before = pressed.get(pointerId);
    if (!before) return setCursor(map.cellAt(x, y), map.objectAt(x, y));
    if (click && Math.hypot(x - click.x, y - click.y) <= click.slidePx) return;
    click = undefined;
    pressed.set(pointerId, { x, y });
    const other = [...pressed].find(([id]) => id !== pointerId)?.[1];
    map.move((camera) => {
      if (!other) return camera.pan(x - before.x, y - before.y);
      const spread = (finger: typeof other) => Math.max(1, Math.hypot(finger.x - other.x, finger.y - other.y));
      camera.zoom(spread({ x, y }) / spread(before), other.x, other.y);
    });
  });

  surface.addEventListener("pointerup", ({ pointerId }) => {
    if (!pressed.delete(pointerId) || !click) return;
    pick(map.objectAt(click.x, click.y, click.reachPx) ?? map.spaceAt(map.cellAt(click.x, click.y)));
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
