// A token arrives in the address's fragment, which no request carries. It is moved to the tab's own storage, so that
// the address bar is safe to copy and a reload keeps the role.

// Servers behind one proxy share an origin, and differ by path.
const key = `atmosd token ${new URL(".", location.href).pathname}`;

export function keepToken(token: string | undefined): void {
  if (token) sessionStorage.setItem(key, token);
  else sessionStorage.removeItem(key);
}

export const keptToken = (): string | undefined => sessionStorage.getItem(key) ?? undefined;

/** True if the address had a token. */
export function takeTokenFromAddress(): boolean {
  // In a fragment "+" is itself, as base64 tokens need, and not a space.
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (token === null) return false;
  keepToken(token);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}
