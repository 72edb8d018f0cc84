// What the panels and the toolbar may see and do.
import type { Link } from "../net/link";
import type { Route } from "../net/replies";
import type { Station } from "../world/station";

export interface Context {
  readonly station: Station;
  readonly link: Link;
  /** Inspects a target and brings it into view; with none, goes back to the overview. */
  show(target: string | undefined): void;
  markRoutes(routes: Route[]): void;
  complain(text: string): void;
  /** Sends an admin's request, and shows the refusal if there is one. True if it was done. */
  command(method: string, ...parameters: unknown[]): Promise<boolean>;
}
