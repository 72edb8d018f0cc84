// Light or dark: the system's choice, until the user makes another.

const KEY = "atmosd theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** Applies the theme now and whenever it changes. Returns the function that switches it. */
export function followTheme(changed: () => void): () => void {
  const system = () => (systemIsDark.matches ? "dark" : "light");
  const apply = () => {
    document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? system();
    changed();
  };
  systemIsDark.addEventListener("change", apply);
  apply();
  return () => {
    const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    if (other === system()) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, other);
    apply();
  };
}
