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

const UNITS: [RegExp, string][] = [
  [/^Pressure/, "kPa"],
  [/^Temperature/, "K"],
  [/^TotalMoles/, "mol"],
  [/^Volume/, "L"],
  [/^(Supply|Demand|RequiredPower)$/, "W"],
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
  return VALUE_NAMES.get(field)?.[value] || `${formatNumber(value)} ${unitOf(field)}`.trimEnd();
}

/** "passive_vent" becomes "Passive vent". */
export function sentenceCase(name: string): string {
  const words = name.replaceAll("_", " ").replace(/^(ic|led)\b/, (letters) => letters.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export const counted = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
