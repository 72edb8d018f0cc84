// Whether a snapshot carries on the story that the page has been following. Plots, notices and the view depend on it.
import type { Replica } from "./replica";

/** A world that was killed comes back a few ticks earlier: it has "gone back", and its past up to there still holds. */
export type Continuity = "continued" | "gone back" | "rewound" | "new";

export interface StreamMark {
  stream: string;
  tick: number;
}

export function markOf({ stream, tick }: Replica): StreamMark {
  return { stream, tick };
}

/** Only a rewind changes the stream of a server that has not restarted. */
export function continuityOf(before: StreamMark | undefined, now: StreamMark, hasReconnected: boolean): Continuity {
  if (!before) return "new";
  if (before.stream !== now.stream) return hasReconnected ? "new" : "rewound";
  return now.tick < before.tick ? "gone back" : "continued";
}

export function startsAfresh(continuity: Continuity): boolean {
  return continuity === "new" || continuity === "rewound";
}
