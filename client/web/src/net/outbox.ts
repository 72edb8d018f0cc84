// Commands that were on their way when the connection was lost. The server may or may not have applied them, so each goes
// with a key, under which it is applied at most once however often it is sent.
import { failedWith, RpcError } from "./rpc";

/** Far less than the server remembers a key for, because a door that opens minutes after the click is no help. */
const RESEND_MS = 60_000;
/** The command itself may be what ends the connection, as one that is too large does. */
const MOST_ATTEMPTS = 3;

const unknownOutcome = () =>
  new RpcError("io", "The connection was lost, and it is not known whether your last command was applied.");

// Not randomUUID, which a page on plain http lacks.
const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Outbox {
  private readonly waiting = new Set<(mayResend: boolean) => void>();

  constructor(private readonly call: (method: string, ...parameters: unknown[]) => Promise<unknown>) {}

  async send(command: string, parameters: unknown[]): Promise<void> {
    const key = newKey();
    const deadline = Date.now() + RESEND_MS;
    for (let attempt = 1; ; attempt++) {
      try {
        await this.call("once", key, command, parameters);
        return;
      } catch (error) {
        if (!failedWith(error, "disconnected")) throw error;
      }
      if (attempt === MOST_ATTEMPTS || !(await this.reconnection(deadline))) throw unknownOutcome();
    }
  }

  /** A key belongs to one user in one world, and a command that was meant for them must reach no other. */
  reconnected(isSameUserAndWorld: boolean): void {
    for (const wake of this.waiting) wake(isSameUserAndWorld);
  }

  private reconnection(deadline: number): Promise<boolean> {
    return new Promise((resolve) => {
      const wake = (mayResend: boolean) => {
        this.waiting.delete(wake);
        // A computer that sleeps stops its timers, so the clock is asked too.
        resolve(mayResend && Date.now() < deadline);
      };
      this.waiting.add(wake);
      setTimeout(() => wake(false), deadline - Date.now());
    });
  }
}
