// A browser cannot tell a WebSocket to slow down, so frames that come too fast would pile up in memory. The viewer
// asks a fast server, or the server of a large world, to skip ticks.

const MOST_FRAMES_A_SECOND = 20;
/** Of each second, for applying deltas. Unpacking and drawing them takes about twice as long again. */
const BUDGET_MS = 200;
const SMOOTHING = 0.1;

export class Pace {
  /** Ticks between deltas. */
  every = 1;
  private rate = 0;
  private costMs = 0;

  deltaTook(ms: number): void {
    this.costMs += (ms - this.costMs) * SMOOTHING;
  }

  /** True if `every` has changed. Each change costs a snapshot, so at one rate it only rises, by doubling. */
  adjust(rate: number): boolean {
    const before = this.every;
    if (rate !== this.rate) this.every = Math.max(1, Math.ceil(rate / MOST_FRAMES_A_SECOND));
    this.rate = rate;
    while ((rate / this.every) * this.costMs > BUDGET_MS) this.every *= 2;
    this.every = Math.min(this.every, 1_000_000); // the protocol's limit
    return this.every !== before;
  }
}
