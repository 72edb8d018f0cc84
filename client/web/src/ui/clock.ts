// The state of the connection and the server's clock, and an admin's controls of that clock.
import { timeOfDay } from "../world/sky";
import type { Context } from "./context";
import { element, fill, fillOnChange, setText } from "./dom";
import { formatNumber } from "./format";
import { icon, iconButton } from "./icons";

const RATES_HZ = [0.5, 1, 2, 4, 10, 20, 100];
const STATE_NAMES = {
  connecting: "Connecting",
  lost: "Disconnected",
  "needs token": "Needs a token",
  "sent away": "Disconnected",
};

export class Clock {
  private readonly state = element("span.state", { role: "status" });
  private readonly tick = element("span.tick");
  private readonly sky = element("span.sky");
  private readonly controls = element("fieldset.tools", { "aria-label": "Clock" });
  private readonly pause = iconButton("pause", "Pause", () => this.togglePause());
  private readonly rates = element("select", {
    "aria-label": "Rate",
    title: "Ticks a second",
    onchange: () => this.chooseRate(Number(this.rates.value)),
  });
  readonly element = element("div.clock", {}, this.state, this.tick, this.sky, this.controls);
  /** A rate that was asked for stays on show until a frame can tell of it. */
  private asked: { hz: number; untilFrame: number } | undefined;

  constructor(private readonly context: Context) {}

  togglePause(): void {
    const { link, station } = this.context;
    if (link.rights.may("pause")) void this.context.request(station.replica.paused ? "resume" : "pause");
  }

  /** Stepping a world that runs on would show nothing, so it pauses first. */
  async step(): Promise<void> {
    const { link, station } = this.context;
    if (link.rights.may("step") && (station.replica.paused || (await this.context.request("pause"))))
      await this.context.request("step", 1);
  }

  update(): void {
    const { link, station } = this.context;
    const { paused, rate, tick } = station.replica;
    const state = link.state !== "live" ? STATE_NAMES[link.state] : paused ? "Paused" : "Live";
    setText(this.state, state);
    this.state.dataset.state = state;
    const hasControls = link.rights.may("pause");
    const pace = hasControls || paused ? "" : ` · ${formatNumber(rate)} Hz`;
    setText(this.tick, station.catalogue.world ? `tick ${formatNumber(tick)}${pace}` : "");
    const time = timeOfDay(station);
    fillOnChange(this.sky, time, () => (time ? [icon(time.isNight ? "moon" : "sun"), time.name] : []));

    fillOnChange(this.controls, hasControls, () =>
      hasControls ? [this.pause, iconButton("step", "Step one tick", () => void this.step()), this.rates] : [],
    );
    this.controls.disabled = link.state !== "live";
    const action = paused ? "Resume" : "Pause";
    if (this.pause.title !== action) {
      Object.assign(this.pause, { title: action, ariaLabel: action });
      fill(this.pause, icon(paused ? "play" : "pause"));
    }
    fillOnChange(this.rates, rate, () =>
      [...new Set([...RATES_HZ, rate])]
        .sort((a, b) => a - b)
        .map((hz) => new Option(`${formatNumber(hz)} Hz`, String(hz))),
    );
    const shown = String(this.asked && station.frameCount < this.asked.untilFrame ? this.asked.hz : rate);
    if (this.rates.value !== shown) this.rates.value = shown;
  }

  private async chooseRate(hz: number): Promise<void> {
    const asked = { hz, untilFrame: Number.POSITIVE_INFINITY };
    this.asked = asked;
    const isDone = await this.context.request("rate", hz);
    asked.untilFrame = isDone ? this.context.station.frameCount + 1 : 0;
    this.update();
  }
}
