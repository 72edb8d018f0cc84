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
