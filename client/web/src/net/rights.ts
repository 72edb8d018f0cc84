// What this connection's user may do. The server says which role each method needs, so the controls follow it.
import { type Description, type Hello, ROLES, type Role, type ScriptWords, type Status } from "./replies";
import type { Rpc } from "./rpc";

export class Rights {
  constructor(
    readonly user = "observer",
    readonly role: Role = "observer",
    private readonly leastRoles: Hello["roles"] = {},
    /** For a player, who may set no others. */
    private readonly gameFields?: string[],
  ) {}

  static async ask(rpc: Rpc): Promise<Rights> {
    const [{ roles }, { user, role }] = await Promise.all([rpc.call<Hello>("hello"), rpc.call<Status>("status")]);
    const words = role === "player" ? await rpc.call<ScriptWords>("script_words") : undefined;
    return new Rights(user, role, roles, words?.fields);
  }

  may(method: string): boolean {
    const least = this.leastRoles[method];
    return least === "anyone" || (least !== undefined && ROLES.indexOf(least) <= ROLES.indexOf(this.role));
  }

  writableFields({ kind, writable }: Description): string[] {
    const { gameFields } = this;
    if (!this.may("set")) return [];
    if (!gameFields) return writable;
    return kind === "thing" ? writable.filter((field) => gameFields.includes(field)) : [];
  }
}
