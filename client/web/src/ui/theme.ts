// Light or dark: the system's choice, until the user makes another.
import { Stored } from "./storage";

const chosen = new Stored("localStorage", "atmosd theme");
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Applies the theme now and whenever it changes. Returns the function that switches it. */
export function followTheme(changed: () => void): () => void {
  const system = () => (systemIsDark.matches ? "dark" : "light");
  const apply = () => {
    document.documentElement.dataset.theme = chosen.get() ?? system();
    changed();
  };
  systemIsDark.addEventListener("change", apply);
  apply();
  return () => {
    const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    chosen.set(other === system() ? undefined : other);
    apply();
  };
}
