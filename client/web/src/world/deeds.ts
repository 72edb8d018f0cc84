// Commands that people have sent, in words, and which of them a rewind has left behind.
import type { Deed } from "../net/replies";
import { formatGameTime, inWords } from "../ui/format";

const textOf = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

function spawned(thing: unknown): string {
  const { name, type, prefab, at, face } = thing as Record<string, unknown>;
  const place = [Array.isArray(at) && at.join(", "), face].filter(Boolean).join(" on ");
  return `${inWords(textOf(type ?? prefab))}${name ? ` ${textOf(name)}` : ""} at ${place}`;
}

export const isUndo = ({ command, arguments: [, undone] }: Deed): boolean => command === "rewind" && Boolean(undone);

/** As "pressed cycle". */
export function deedInWords(deed: Deed): string {
  const [first = "", second = ""] = deed.arguments.map(textOf);
  switch (deed.command) {
    case "set":
      return `set ${first} to ${second}`;
    case "press":
      return `pressed ${first}`;
    case "program":
      return `loaded a script into ${first}`;
    case "spawn":
      return `built ${spawned(deed.arguments[0] ?? {})}`;
    case "remove":
      return `removed ${first}`;
    case "inject":
      return `added gas to ${first}`;
    case "insert":
      return `put ${second} in ${first}`;
    case "damage":
      return `damaged ${first} by ${second}`;
    case "spark":
      return `sparked ${first}`;
    case "repair":
      return `repaired ${first}`;
    case "rewind":
      return isUndo(deed) ? "undid a rewind" : `rewound the world to ${formatGameTime(Number(first))}`;
    default:
      return `sent ${[deed.command, first, second].join(" ").trim()}`;
  }
}

/** The target that it acted on, without any field or slot. */
export function deedTarget({ command, arguments: [first] }: Deed): string | undefined {
  const target = command === "spawn" ? (first as { name?: unknown } | null)?.name : first;
  return typeof target === "string" ? target.replace(/\.[^.]*$|\/slot\/.*/, "") : undefined;
}

/** Of a list that is newest first and has no gaps, those that are no part of the present world's past. */
export function leftBehind(deeds: Deed[]): Set<Deed> {
  const behind = new Set<Deed>();
  let lastTick = Number.POSITIVE_INFINITY;
  /** An undo goes back to the moment of the rewind that it undoes, so all between the two is left behind. */
  let undoneTick: number | undefined;
  for (const deed of deeds) {
    const isRewind = deed.command === "rewind" && deed.outcome === "ok";
    if (undoneTick !== undefined) {
      behind.add(deed);
      if (isRewind && deed.tick === undoneTick) undoneTick = undefined;
    } else if (isRewind) {
      const tick = Number(deed.arguments[0]);
      lastTick = Math.min(lastTick, tick);
      if (isUndo(deed)) undoneTick = tick;
    } else if (deed.tick > lastTick) {
      behind.add(deed);
    }
  }
  return behind;
}
