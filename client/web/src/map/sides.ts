// A set of cells' sides on one level, such as its walls, joined into long lines.
import { Seat } from "../world/block";
import type { Camera } from "./camera";
import type { Bar } from "./canvas";

export class Sides {
  /** In cells, with z as the upright axis. */
  private readonly lines: Bar[] = [];
  private readonly lastLines = new Map<number, Bar>();

  /** Adds the side that cell (x, z) shares with the next along `seat`. Sides that come in rising order are joined. */
  add(x: number, z: number, seat: Seat): void {
    const isUpright = seat === Seat.x;
    const [across, along] = isUpright ? [x, z] : [z, x];
    const key = across * 2 + Number(isUpright);
    const last = this.lastLines.get(key);
    if (last?.to === along - 0.5) {
      last.to++;
    } else {
      const line = { isUpright, at: across + 0.5, from: along - 0.5, to: along + 0.5 };
      this.lines.push(line);
      this.lastLines.set(key, line);
    }
  }

  onScreen(camera: Camera): Bar[] {
    return this.lines.map(({ isUpright, at, from, to }) =>
      isUpright
        ? { isUpright, at: camera.screenX(at), from: camera.screenY(to), to: camera.screenY(from) }
        : { isUpright, at: camera.screenY(at), from: camera.screenX(from), to: camera.screenX(to) },
    );
  }
}

/** Breaks a bar into dashes, each of which starts `period` pixels after the last. */
export function dashes(bar: Bar, period: number): Bar[] {
  const count = Math.max(1, Math.round((bar.to - bar.from) / period));
  const pitch = (bar.to - bar.from) / count;
  return Array.from({ length: count }, (_, index) => ({
    ...bar,
    from: bar.from + (index + 0.2) * pitch,
    to: bar.from + (index + 0.8) * pitch,
  }));
}
