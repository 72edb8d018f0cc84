// Scripts that are being written. Each is kept in the browser from its first change until it is loaded or discarded.
import { SERVER_PATH, Stored } from "../ui/storage";

export interface Draft {
  text: string;
  /** The housing's script when the draft was begun. */
  base: string;
}

const places = new Map<string, Stored>();

// Where storage is blocked or full, leaving the page would lose a draft.
addEventListener("beforeunload", (event) => {
  if ([...places.values()].some((stored) => !stored.isSaved)) event.preventDefault();
});

export class KeptDraft {
  private readonly stored: Stored;

  constructor(world: string, housing: string) {
    const key = `atmosd draft ${JSON.stringify([SERVER_PATH, world, housing])}`;
    this.stored = places.get(key) ?? new Stored("localStorage", key);
    places.set(key, this.stored);
  }

  get(): Draft | undefined {
    const json = this.stored.get();
    return json === undefined ? undefined : (JSON.parse(json) as Draft);
  }

  set(draft: Draft | undefined): void {
    this.stored.set(draft && JSON.stringify(draft));
  }
}
