// One field's recent history, in game time.
import uPlot from "uplot";
import { element, themeValue } from "../ui/dom";
import { formatField, formatGameTime, isShare, TICKS_A_SECOND } from "../ui/format";
import { HISTORY_TICKS, type Series } from "../world/history";

const HEIGHT_PX = 140;
const LEAST_TICKS_SHOWN = 20;
const TIME_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300];

export class Plot {
  readonly element = element("div.plot", { role: "img" });
  private readonly chart: uPlot;
  private readonly resizing = new ResizeObserver(() => {
    if (this.element.clientWidth > 0) this.chart.setSize({ width: this.element.clientWidth, height: HEIGHT_PX });
  });
  private field = "";

  /** `point` hears of the moment under the pointer, as text; empty when the pointer has left. */
  constructor(point: (text: string) => void) {
    const axis: uPlot.Axis = {
      stroke: () => themeValue("muted"),
      font: `11px ${themeValue("sans")}`,
      grid: { stroke: () => themeValue("grid"), width: 1 },
      ticks: { show: false },
    };
    const valueLabel = (value: number) => formatAxis(isShare(this.field) ? value * 100 : value);
    const setCursor = ({ cursor, data }: uPlot) => {
      const [tick, value] = [data[0][cursor.idx ?? -1], data[1]?.[cursor.idx ?? -1]];
      point(tick === undefined ? "" : `${formatField(this.field, value ?? Number.NaN)} at ${formatGameTime(tick)}`);
    };
    const options: uPlot.Options = {
      width: 300,
      height: HEIGHT_PX,
      padding: [8, 20, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false } },
      hooks: { setCursor: [setCursor] },
      scales: {
        x: {
          time: false,
          range: ({ data: [ticks] }) => tickRange(ticks[0] ?? 0, ticks[ticks.length - 1] ?? 0),
        },
        y: { range: (_, low, high) => valueRange(low, high) },
      },
      axes: [
        {
          ...axis,
          size: 22,
          space: 60,
          incrs: TIME_STEPS_S.map((seconds) => seconds * TICKS_A_SECOND),
          values: (_, ticks) => ticks.map(formatGameTime),
        },
        { ...axis, size: 56, space: 26, values: (_, values) => values.map(valueLabel) },
      ],
      series: [
        {},
        { stroke: () => themeValue("accent"), fill: () => themeValue("wash"), width: 2, points: { show: isOnePoint } },
      ],
    };
    this.chart = new uPlot(options, [[], []], this.element);
    this.resizing.observe(this.element);
  }

  show(field: string, [ticks, values]: Series): void {
    this.field = field;
    const [first, last] = [ticks[0], ticks.at(-1)].map((tick) => formatGameTime(tick ?? 0));
    this.element.ariaLabel = `${field} from ${first} to ${last}`;
    this.chart.setData([ticks, values.map((value) => (Number.isFinite(value) ? value : null))]);
  }

  dispose(): void {
    this.resizing.disconnect();
    this.chart.destroy();
  }
}

/** A line needs two points, so until the next tick the first is drawn as a dot. */
const isOnePoint = ({ data: [ticks] }: uPlot): boolean => ticks[0] === ticks[ticks.length - 1];

const axisFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });
const formatAxis = (value: number): string =>
  Math.abs(value) >= 1e6 ? value.toExponential(2) : axisFormat.format(value);

const tickRange = (first: number, last: number): uPlot.Range.MinMax => [
  Math.max(first, last - HISTORY_TICKS),
  Math.max(last, first + LEAST_TICKS_SHOWN),
];

/** Never so narrow that rounding looks like a change. */
function valueRange(low: number | null, high: number | null): uPlot.Range.MinMax {
  if (low === null || high === null || (low === 0 && high === 0)) return [0, 1];
  const margin = Math.max((high - low) * 0.1, Math.abs(high) * 1e-3);
  return [low >= 0 ? Math.max(0, low - margin) : low - margin, high + margin];
}
