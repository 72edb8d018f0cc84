// What the server's methods return: see docs/protocol.md.

export interface Route {
  via: string[];
  to: string;
  moles: number;
}

export interface Why {
  change: number;
  routes: Route[];
  text: string;
}

export interface Description {
  kind: string;
  writable: string[];
  type?: string;
  prefab?: string | null;
  pressable?: boolean;
  pins?: Record<string, string | null>;
}

/** What `inspect` adds for a housing. */
export interface Script {
  source?: string | null;
  line?: number;
  error_text?: string | null;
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
