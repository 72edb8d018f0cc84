// What the cells are coloured by, and over what range.
import { formatReading, sentenceCase, shareField } from "../ui/format";
import type { Block } from "../world/block";
import type { Fields } from "../world/replica";
import { CIVIDIS, type Palette, PLASMA, VIRIDIS } from "./palettes";

export type Range = readonly [low: number, high: number];

export interface Shading {
  name: "pressure" | "temperature" | "share";
  title: string;
  unit: string;
  palette: Palette;
  /** Above this is a furnace or a gas store, not a place to live. */
  extreme: number;
  /** NaN for a cell that has none, such as the temperature of a vacuum. */
  ofCell(block: Block, slot: number): number;
  ofRoom(fields: Fields): number;
  /** A round range that holds these values. */
  rangeFor(low: number, high: number): Range;
}

export const formatShade = ({ unit }: Shading, value: number): string =>
  Number.isNaN(value) ? "vacuum" : `${formatReading(value)}${unit === "%" ? "" : " "}${unit}`;

function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 1.2, 1.6, 2, 3, 4, 6, 8].find((multiple) => multiple * power >= value) ?? 10);
}

export const PRESSURE: Shading = {
  name: "pressure",
  title: "Pressure",
  unit: "kPa",
  palette: VIRIDIS,
  extreme: 500,
  ofCell: (block, slot) => block.pressure(slot),
  ofRoom: (fields) => fields.get("Pressure") ?? Number.NaN,
  rangeFor: (_, high) => [0, roundUp(Math.max(1, high))],
};

export const TEMPERATURE: Shading = {
  name: "temperature",
  title: "Temperature",
  unit: "K",
  palette: PLASMA,
  extreme: 500,
  ofCell: (block, slot) => block.temperature(slot) || Number.NaN,
  ofRoom: (fields) => fields.get("Temperature") || Number.NaN,
  rangeFor(low, high) {
    const unit = 10 ** Math.floor(Math.log10(Math.max(10, (high - low) / 2)));
    return [Math.max(0, Math.ceil(low / unit - 1) * unit), Math.floor(high / unit + 1) * unit];
  },
};

export function shareOf(species: string, number: number): Shading {
  const field = shareField(species);
  return {
    name: "share",
    title: sentenceCase(species),
    unit: "%",
    palette: CIVIDIS,
    extreme: 100,
    ofCell: (block, slot) => (block.temperature(slot) ? 100 * block.share(slot, number) : Number.NaN),
    ofRoom: (fields) => (fields.get("TotalMoles") ? 100 * (fields.get(field) ?? 0) : Number.NaN),
    rangeFor: (_, high) => [0, Math.min(100, roundUp(Math.max(1, high)))],
  };
}

/**
 * The ends of the colour scale. On each level they only widen by themselves, so that a draining room keeps changing colour.
 */
export class Scale {
  level = 0;
  /** The user's own ends, which stay put on every level. */
  chosen: Range | undefined;
  private readonly seenOnLevels = new Map<number, Range>();

  constructor(readonly shading: Shading) {}

  get range(): Range {
    return this.chosen ?? this.shading.rangeFor(...(this.seenOnLevels.get(this.level) ?? [0, 100]));
  }

  /** Fixes one end. If it passes the other, that one moves on ahead of it, so that the ends can be typed in any order. */
  choose(end: "low" | "high", value: number): void {
    const [low, high] = this.range;
    const span = high - low;
    const lowBelow = value > 0 ? Math.max(0, value - span) : value - span;
    const range: Range =
      end === "low" ? [value, value < high ? high : value + span] : [value > low ? low : lowBelow, value];
    if (range[0] < range[1] && Number.isFinite(range[1] - range[0])) this.chosen = range;
  }

  /** Leaves out extreme values while they are the fewer, and the rarest at each end: no furnace darkens a whole base. */
  widen(all: Float32Array): void {
    const ordinary = all.filter((value) => value <= this.shading.extreme);
    const samples = (ordinary.length > all.length / 2 ? ordinary : all).toSorted();
    if (samples.length === 0) return;
    const outliers = Math.floor(samples.length * 0.01);
    const [low, high] = [samples.at(outliers) ?? 0, samples.at(-1 - outliers) ?? 0];
    const [seenLow, seenHigh] = this.seenOnLevels.get(this.level) ?? [low, high];
    this.seenOnLevels.set(this.level, [Math.min(low, seenLow), Math.max(high, seenHigh)]);
  }
}
