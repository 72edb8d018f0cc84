// A question to the server whose answer goes out of date.
import { failedWith } from "./rpc";

const LEAST_GAP_MS = 100;

/** Only one is out at a time, however often it is asked, and the last call to `ask` is always followed by one. */
export class Question {
  private isOut = false;
  private isOutdated = false;

  /** A lost connection is no failure: the next snapshot has everything asked again. */
  constructor(
    private readonly send: () => Promise<void>,
    private readonly failed: (error: Error) => void,
  ) {}

  ask(): void {
    this.isOutdated = true;
    if (!this.isOut) void this.run();
  }

  private async run(): Promise<void> {
    this.isOut = true;
    while (this.isOutdated) {
      this.isOutdated = false;
      try {
        await this.send();
      } catch (error) {
        if (!failedWith(error, "disconnected")) this.failed(error as Error);
      }
      await new Promise((resolve) => setTimeout(resolve, LEAST_GAP_MS));
    }
    this.isOut = false;
  }
}
