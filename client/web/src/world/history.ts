// The recent past of each field that has changed while it was watched.

export const HISTORY_TICKS = 600;

export type Series = [ticks: number[], values: number[]];

export class History {
  private readonly targets = new Map<string, Map<string, Series>>();
  private firstTick: number | undefined;
  private previousTick = 0;
  private tick = 0;

  clear(): void {
    this.targets.clear();
    this.firstTick = undefined;
  }

  /** Call before recording a moment's changes. When time goes back, what came after that moment is forgotten. */
  advance(tick: number): void {
    if (tick < this.tick) this.forgetAfter(tick);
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

  /** How much the field moved for each tick of the latest frame. */
  trend(target: string, field: string): number {
    const [ticks, values] = this.targets.get(target)?.get(field) ?? [];
    if (ticks?.at(-1) !== this.tick) return 0;
    const change = (values?.at(-1) ?? 0) - (values?.at(-2) ?? values?.at(-1) ?? 0);
    return change / Math.max(1, this.tick - (ticks.at(-2) ?? 0));
  }

  private forgetAfter(tick: number): void {
    if (tick < (this.firstTick ?? 0)) this.clear();
    for (const fields of this.targets.values())
      for (const [field, series] of fields) {
        const keptCount = series[0].findLastIndex((at) => at <= tick) + 1;
        for (const list of series) list.length = keptCount;
        if (keptCount === 0) fields.delete(field);
      }
    this.tick = tick;
  }

  private flat(value: number): Series {
    return [[this.firstTick ?? 0], [value]];
  }
}
