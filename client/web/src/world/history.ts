// The recent past of each field that has changed while it was watched.

export const HISTORY_TICKS = 600;

export type Series = [ticks: number[], values: number[]];

export class History {
  private readonly targets = new Map<string, Map<string, Series>>();
  private firstTick: number | undefined;
  private previousTick = 0;
  private tick = 0;

  /** Call before recording a moment's changes. A server that starts afresh goes back in time, and has no past. */
  advance(tick: number): void {
    if (tick < this.tick) {
      this.targets.clear();
      this.firstTick = undefined;
    }
    this.previousTick = this.firstTick === undefined ? tick : this.tick;
    this.firstTick ??= tick;
    this.tick = tick;
  }

  /** A field that never changes costs nothing. */
  record(target: string, field: string, before: number, value: number): void {
    if (Object.is(before, value)) return;
    const fields = this.targets.get(target) ?? new Map<string, Series>();
    const series = fields.get(field) ?? this.flat(before);
    this.targets.set(target, fields.set(field, series));

    const [ticks, values] = series;
    if (ticks.at(-1) !== this.previousTick) {
      ticks.push(this.previousTick);
      values.push(before);
    }
    ticks.push(this.tick);
    values.push(value);
    if (ticks.length > 1.25 * HISTORY_TICKS) for (const list of series) list.splice(0, list.length - HISTORY_TICKS);
  }

  /** Points up to the present, at which the field reads `value`. */
  series(target: string, field: string, value: number): Series {
    const [ticks, values] = this.targets.get(target)?.get(field) ?? this.flat(value);
    return ticks.at(-1) === this.tick
      ? [[...ticks], [...values]]
      : [
          [...ticks, this.tick],
          [...values, value],
        ];
  }

  /** How much the field moved in the latest frame that advanced time. */
  trend(target: string, field: string): number {
    const [ticks, values] = this.targets.get(target)?.get(field) ?? [];
    return ticks?.at(-1) === this.tick ? (values?.at(-1) ?? 0) - (values?.at(-2) ?? 0) : 0;
  }

  private flat(value: number): Series {
    return [[this.firstTick ?? 0], [value]];
  }
}
