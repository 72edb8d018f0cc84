// Numbers and names, as people read them.

const ordinary = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const steady = new Intl.NumberFormat("en", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const small = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e12) return value.toExponential(2);
  return (size < 1 ? small : ordinary).format(value);
}

/** A measure of gas keeps its decimals, so that it does not twitch as it changes. */
export const formatReading = (value: number): string =>
  Math.abs(value) >= 1 && Math.abs(value) < 1e12 ? steady.format(value) : formatNumber(value);

const MOST_EXACT_CHARACTERS = 12;

/** For what a script may compare: every digit if they fit, and else a mark that some are missing. */
export function formatExact(value: number): string {
  const text = String(value);
  if (text.length <= MOST_EXACT_CHARACTERS || Number.isSafeInteger(value)) return text;
  return `≈${Number(value.toPrecision(7))}`;
}

export const TICKS_A_SECOND = 2;

/** The game's time at a tick, as 4:05 or 1:04:05. */
export function formatGameTime(tick: number): string {
  const seconds = Math.floor(tick / TICKS_A_SECOND);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (part: number) => String(part).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

const UNITS: [RegExp, string][] = [
  [/^Pressure/, "kPa"],
  [/^Temperature/, "K"],
  [/^TotalMoles/, "mol"],
  [/^Volume/, "L"],
  [/^(Supply|Demand|RequiredPower|PowerPotential|PowerActual|PowerGeneration)$/, "W"],
];

export const unitOf = (field: string): string => UNITS.find(([pattern]) => pattern.test(field))?.[1] ?? "";

/** `Ratio` alone is a pump's setting; with a species after it, it is a share of the gas. */
export const isShare = (field: string): boolean => /^Ratio./.test(field);

const VALUE_NAMES = new Map([
  ["State", ["", "OnLaunchMount", "Launching", "InSpace", "Landing"]],
  ["ArmState", ["", "Up", "Down", "AnimatingDown", "AnimatingUp"]],
]);

export function formatField(field: string, value: number): string {
  // Hashes and ids get copied into scripts, so they keep every digit and take no separators.
  if (/Hash$|^ReferenceId$/.test(field)) return String(value);
  if (isShare(field)) return `${formatReading(value * 100)}%`;
  if (/^(Pressure|Temperature|TotalMoles)/.test(field)) return `${formatReading(value)} ${unitOf(field)}`;
  if (unitOf(field)) return `${formatNumber(value)} ${unitOf(field)}`;
  return VALUE_NAMES.get(field)?.[value] || formatExact(value);
}

/** "passive_vent" becomes "passive vent". */
export const inWords = (name: string): string =>
  name.replaceAll("_", " ").replace(/^(ic|led)\b/, (letters) => letters.toUpperCase());

/** "passive_vent" becomes "Passive vent". */
export function sentenceCase(name: string): string {
  const words = inWords(name);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** "carbon_dioxide" becomes "RatioCarbonDioxide". */
export const shareField = (species: string): string => `Ratio${species.split("_").map(sentenceCase).join("")}`;

export const counted = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "StructureIceCrusher" becomes "ice crusher". */
export const prefabInWords = (prefab: string): string =>
  prefab
    .replace(/^(Structure|Item)(?=[A-Z])/, "")
    .replace(/(?<=[a-z])(?=[A-Z\d])/g, " ")
    .toLowerCase();

const threeFigures = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** As "4.2 kW". */
export function formatScaled(value: number, unit: string): string {
  const prefixes = ["", "k", "M", "G"];
  const step = Math.max(
    0,
    prefixes.findLastIndex((_, index) => Math.abs(value) >= 1000 ** index),
  );
  return `${threeFigures.format(value / 1000 ** step)} ${prefixes[step]}${unit}`;
}
