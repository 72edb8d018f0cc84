// What the panels and the toolbar may see and do.
import type { Link } from "../net/link";
import type { Station } from "../world/station";

/** One of `why`'s routes, by the quantity that was asked about. */
export interface Flow {
  via: string[];
  to: string;
  gain: number;
  /** Its size, with the unit. */
  amount: string;
}

export interface Context {
  readonly station: Station;
  readonly link: Link;
  /** Inspects a target and brings it into view; with none, goes back to the overview. */
  show(target: string | undefined): void;
  markRoutes(routes: Flow[]): void;
  markPower(isShown: boolean): void;
  complain(text: string): void;
  /** Sends a command, which changes the world, and shows the refusal if there is one. True if it was done. */
  command(command: string, ...parameters: unknown[]): Promise<boolean>;
  /** The same for a method that acts on the server, such as `pause`. It is never sent twice. */
  request(method: string, ...parameters: unknown[]): Promise<boolean>;
}
