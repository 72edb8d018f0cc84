// What the server's methods return: see docs/protocol.md.

export interface Route {
  via: string[];
  to: string;
  moles: number;
  /** The joules that change the target's temperature. */
  heat: number;
  species: Record<string, number>;
}

export interface Why {
  /** What the routes are ranked by: moles, heat or a species. */
  of: string;
  routes: Route[];
  text: string;
  /** Where a room is open to the outdoors. */
  opening?: string;
  /** The cable network that fails a device. */
  network?: string;
  fastest?: { target: string }[];
}

export interface Description {
  kind: string;
  writable: string[];
  type?: string;
  prefab?: string | null;
  pressable?: boolean;
  /** Why a press would now do nothing. */
  press_obstacle?: string | null;
  pins?: Record<string, string | null>;
}

/** What `inspect` adds for a housing. */
export interface Script {
  source?: string | null;
  line?: number;
  error_text?: string | null;
  /** Those that ran in the last tick. Null if they were not recorded. */
  lines?: number[] | null;
  /** What each alias stands for, such as r3 or d0. */
  bindings?: Record<string, string>;
}

/** What `inspect` returns: these, and a number for each field. */
export interface Inspection extends Script {
  slots?: (string | null)[];
  /** What a slot holds. */
  item?: string | null;
  [field: string]: unknown;
}

export interface Finding {
  /** From 0, as in the game. */
  line: number;
  code: string;
  text: string;
}

/** What `check_script` returns. */
export interface ScriptReport {
  error: Finding | null;
  warnings: Finding[];
}

/** What `script_words` returns. */
export interface ScriptWords {
  /** Each with its operands, as "register device field". */
  instructions: Record<string, string>;
  fields: string[];
  constants: string[];
}

export const ROLES = ["observer", "player", "builder", "admin"] as const;
export type Role = (typeof ROLES)[number];

export interface Hello {
  /** The least role that may call each method. */
  roles: Record<string, Role | "anyone">;
}

export interface Status {
  user: string;
  role: Role;
  viewer: string | null;
}

/** An item of `who`. */
export interface Person {
  name: string;
  role: Role;
  connections: number;
}

/** An item of `history`: a command that someone sent. */
export interface Deed {
  id: number;
  tick: number;
  /** In seconds since 1970. */
  time: number;
  user: string | null;
  command: string;
  arguments: unknown[];
  outcome: string;
  message?: string;
}

export interface Announcement {
  user: string;
  text: string;
  time: number;
}
