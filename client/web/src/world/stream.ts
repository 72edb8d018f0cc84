// Whether a snapshot carries on the story that the page has been following. Plots, notices and the view depend on it.
import type { Replica } from "./replica";

/** A world that was killed comes back a few ticks earlier: it has "gone back", and its past up to there still holds. */
export type Continuity = "continued" | "gone back" | "new";

export interface StreamMark {
  worldName: string | undefined;
  tick: number;
}

export function markOf(replica: Replica): StreamMark {
  const world = replica.index.get("world");
  return { worldName: world?.kind === "world" ? world.name : undefined, tick: replica.tick };
}

/** Frames do not say which stream they are of, so a new one is known by another name, or by a start at tick 0. */
export function continuityOf(before: StreamMark | undefined, now: StreamMark, hasReconnected: boolean): Continuity {
  if (!before || before.worldName !== now.worldName || (hasReconnected && now.tick === 0)) return "new";
  return now.tick < before.tick ? "gone back" : "continued";
}
