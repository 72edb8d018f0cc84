// Keeps the station up to date: connects, signs in, subscribes, and does it all again when the connection is lost.
import type { Frame, Notice } from "../world/frames";
import { type Box, boxHolds, type Coord } from "../world/places";
import type { Station } from "../world/station";
import type { Continuity } from "../world/stream";
import { Pace } from "./pace";
import { failedWith, Rpc, RpcError } from "./rpc";
import { type SignIn, Tokens } from "./token";

export type LinkState = "connecting" | "live" | "lost" | "needs token";

export interface LinkListener {
  /** The state or the role has changed. */
  changed(): void;
  frame(notices: Notice[], continuity: Continuity): void;
  signedIn(outcome: SignIn): void;
}

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;
const PING_MS = 4000;

const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;

export class Link {
  state: LinkState = "connecting";
  isAdmin = false;
  /** Why the connection ended, if it was not simply closed. */
  trouble: string | undefined;

  private rpc: Rpc | undefined;
  private readonly tokens = new Tokens();
  private region: Box | undefined;
  private askedRegion: Box | undefined;
  private heldRegion: Box | undefined;
  private readonly pace = new Pace();
  /** One snapshot is asked for at a time, so that a long drag does not queue dozens. */
  private subscription: "asked" | "asked, and outdated" | "held" = "asked";
  private isAnswered = false;
  private retryMs = FIRST_RETRY_MS;
  private wake: (() => void) | undefined;

  constructor(
    private readonly station: Station,
    private readonly listener: LinkListener,
  ) {}

  call<Result>(method: string, ...parameters: unknown[]): Promise<Result> {
    return this.rpc?.call(method, ...parameters) ?? Promise.reject(new RpcError("disconnected", "Not yet connected."));
  }

  watchRegion(region: Box): void {
    this.region = region;
    this.resubscribe();
  }

  /** True if the station holds what there is at this cell. */
  watches(at: Coord): boolean {
    return this.heldRegion !== undefined && boxHolds(this.heldRegion, [at, at]);
  }

  tryToken(token: string): void {
    this.tokens.offered = token;
    this.setState("connecting");
    this.rpc?.close();
    this.wake?.();
  }

  async run(): Promise<never> {
    for (;;) {
      this.trouble = undefined;
      try {
        await this.connect();
      } catch (error) {
        if (!failedWith(error, "disconnected")) this.trouble = sentence((error as Error).message);
        if (failedWith(error, "forbidden")) this.setState("needs token");
      }
      if (this.state !== "needs token") this.setState("lost");
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        // The jitter keeps the viewers of a restarted server from all arriving at once.
        setTimeout(resolve, this.retryMs * (0.75 + Math.random() / 2));
      });
      this.retryMs = Math.min(LONGEST_RETRY_MS, this.retryMs * 1.5);
    }
  }

  private setState(state: LinkState): void {
    this.state = state;
    this.listener.changed();
  }

  private async connect(): Promise<void> {
    // Relative to the page, so that a proxy may serve both under any path.
    const url = new URL("ws", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const rpc = new Rpc(url, (method, frame) => {
      if (method === "snapshot" || method === "delta") this.receive(method, frame as Frame);
      else if (method === "closing") this.trouble = sentence((frame as RpcError).message);
    });
    this.rpc = rpc;
    const ping = setInterval(() => rpc.call("hello").catch(() => {}), PING_MS);
    try {
      await Promise.all([rpc.ended, Promise.race([rpc.ended, rpc.opened.then(() => this.join(rpc))])]);
    } finally {
      clearInterval(ping);
      rpc.close();
    }
  }

  private async join(rpc: Rpc): Promise<void> {
    const outcome = await this.tokens.signIn(rpc);
    this.isAdmin = outcome.role === "admin";
    this.listener.signedIn(outcome);
    await this.subscribe();
  }

  private subscribe(): Promise<unknown> {
    // The first subscription has no cells: its index tells the map where to look.
    const { region = null, pace } = this;
    this.askedRegion = this.region;
    this.subscription = "asked";
    this.isAnswered = false;
    // The reply is where the old subscription ends, and this runs before the next message is read.
    return this.call("subscribe", { index: true, cells: region !== null, region, every: pace.every }).then(() => {
      this.station.follower.dropPartialSnapshot();
      this.isAnswered = true;
    });
  }

  private resubscribe(): void {
    if (this.state === "live" && this.subscription === "held") this.subscribe().catch(() => this.rpc?.close());
    else this.subscription = "asked, and outdated";
  }

  private receive(method: "snapshot" | "delta", frame: Frame): void {
    const start = performance.now();
    const continuity = this.station.receive(method, frame, this.state !== "live");
    if (!continuity) return;
    if (method === "delta") {
      this.pace.deltaTook(performance.now() - start);
      this.retryMs = FIRST_RETRY_MS;
    }
    if (this.state !== "live") this.setState("live");

    const { paused, rate } = this.station.replica;
    let isOutdated = this.pace.adjust(paused ? 0 : rate);
    if (method === "snapshot" && this.isAnswered) {
      isOutdated ||= this.subscription === "asked, and outdated";
      this.subscription = "held";
      this.heldRegion = this.askedRegion;
    }
    if (isOutdated) this.resubscribe();
    this.listener.frame(frame.notices ?? [], continuity);
  }
}
