// A token arrives in the address's fragment, which no request carries. Once the server has accepted it, it is kept in the
// tab's own storage, so that the address bar is safe to copy and a reload keeps the role.
import { SERVER_PATH, Stored } from "../ui/storage";
import type { Role } from "./replies";
import { failedWith, type Rpc } from "./rpc";

/** Before it has a token, the server closes a connection whose request passes 4 KiB. */
const MOST_TOKEN_BYTES = 4000;

export interface SignIn {
  /** Undefined if no token was accepted. */
  role: Role | undefined;
  wasRefused: boolean;
}

export class Tokens {
  private readonly kept = new Stored("sessionStorage", `atmosd token ${SERVER_PATH}`);
  /** The one that the user has just given. It replaces the kept one only if it is accepted. */
  offered: string | undefined;

  /** A refused token is forgotten: trying it again would only make the server slow to answer this address. */
  async signIn(rpc: Rpc): Promise<SignIn> {
    const { offered } = this;
    const offeredRole = await roleOf(rpc, offered);
    if (this.offered === offered) this.offered = undefined;
    if (offeredRole) {
      this.kept.set(offered);
      return { role: offeredRole, wasRefused: false };
    }
    const kept = this.kept.get();
    const role = await roleOf(rpc, kept);
    if (!role) this.kept.set(undefined);
    return { role, wasRefused: offered !== undefined || (kept !== undefined && !role) };
  }
}

async function roleOf(rpc: Rpc, token: string | undefined): Promise<Role | undefined> {
  if (!token || new TextEncoder().encode(token).length > MOST_TOKEN_BYTES) return undefined;
  try {
    return await rpc.call<Role>("auth", token);
  } catch (error) {
    if (failedWith(error, "forbidden") || failedWith(error, "bad_request")) return undefined;
    throw error;
  }
}

/** Takes the token out of the address bar, if it has one. */
export function takeTokenFromAddress(): string | undefined {
  // In a fragment "+" is itself, as base64 tokens need, and not a space.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (token === null) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  return token;
}
