// A box that shows a live number and takes a new one. It holds still from the user's first touch until they press Enter
// or leave, because a new text would undo their selection. At all other times it shows the server's value.
import { element } from "../ui/dom";

export class NumberBox {
  readonly input: HTMLInputElement;
  private value = "";
  private isHeld = false;

  constructor(
    label: string,
    private readonly write: (text: string) => Promise<boolean>,
  ) {
    const hold = () => {
      this.isHeld = true;
    };
    this.input = element("input", {
      "aria-label": label,
      title: "Enter writes it",
      autocomplete: "off",
      onfocus: hold,
      onpointerdown: hold,
      onkeydown: hold,
      oninput: hold,
      onblur: () => this.release(),
    });
  }

  show(value: number): void {
    this.value = String(value);
    if (!this.isHeld) this.showValue();
  }

  async submit(): Promise<void> {
    const typed = this.input.value;
    const isDone = await this.write(typed.trim());
    if (this.input.value !== typed) return; // the user has gone on typing
    // The server may have clamped it, so the box waits for the value that the inspector asks for next.
    if (isDone) this.value = typed;
    this.release();
  }

  private release(): void {
    this.isHeld = false;
    this.showValue();
  }

  /** With the focus, the whole text is selected, so that typing replaces it. */
  private showValue(): void {
    if (this.input.value !== this.value) this.input.value = this.value;
    if (this.input === document.activeElement) this.input.select();
  }
}
