// What the page keeps in the browser. A browser may block or fill its storage, and then a value lasts until the page closes.

// Servers behind one proxy share an origin, and differ by path.
export const SERVER_PATH = new URL(".", location.href).pathname;

export class Stored {
  private unsaved: { value: string | undefined } | undefined;

  constructor(
    private readonly area: "localStorage" | "sessionStorage",
    private readonly key: string,
  ) {}

  /** False if a reload would lose the value. */
  get isSaved(): boolean {
    return this.unsaved?.value === undefined;
  }

  get(): string | undefined {
    try {
      return this.unsaved ? this.unsaved.value : (window[this.area].getItem(this.key) ?? undefined);
    } catch {
      return undefined;
    }
  }

  set(value: string | undefined): void {
    try {
      if (value === undefined) window[this.area].removeItem(this.key);
      else window[this.area].setItem(this.key, value);
      this.unsaved = undefined;
    } catch {
      this.unsaved = { value };
    }
  }
}
