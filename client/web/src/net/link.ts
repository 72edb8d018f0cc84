// Keeps the station up to date: connects, signs in, subscribes, and does it all again when the connection is lost.
import type { Frame, Notice } from "../world/frames";
import { type Box, boxHolds, type Coord } from "../world/places";
import type { Station } from "../world/station";
import type { Continuity } from "../world/stream";
import { Outbox } from "./outbox";
import { Pace } from "./pace";
import { Question } from "./question";
import type { Announcement, Deed } from "./replies";
import { Rights } from "./rights";
import { disconnected, failedWith, Rpc, type RpcError } from "./rpc";
import { type SignIn, Tokens } from "./token";

export type LinkState = "connecting" | "live" | "lost" | "needs token" | "sent away";

export interface LinkListener {
  /** The state or the role has changed. */
  changed(): void;
  frame(notices: Notice[], continuity: Continuity): void;
  signedIn(outcome: SignIn): void;
  /** Of commands that have just been applied, this user's among them. */
  heard(deeds: Deed[]): void;
  announced(announcement: Announcement): void;
  alarmsChanged(): void;
}

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;
const PING_MS = 4000;

const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;

export class Link {
  state: LinkState = "connecting";
  rights = new Rights();
  /** Why the connection ended, if it was not simply closed. */
  trouble: string | undefined;

  private rpc: Rpc | undefined;
  private readonly tokens = new Tokens();
  private readonly outbox = new Outbox((method, ...parameters) => this.call(method, ...parameters));
  private readonly alarms = new Question(
    async () => {
      this.station.alarms = await this.call<Notice[]>("alarms");
      this.listener.alarmsChanged();
    },
    () => this.rpc?.close(),
  );
  /** As of the last frame. */
  private lastUser: string | undefined;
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
    return this.rpc?.call(method, ...parameters) ?? Promise.reject(disconnected());
  }

  /** One that is cut off on its way is sent again. One given while there is no connection fails at once. */
  command(command: string, ...parameters: unknown[]): Promise<void> {
    return this.state === "live" ? this.outbox.send(command, parameters) : Promise.reject(disconnected());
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
      if (this.state !== "needs token" && this.state !== "sent away") this.setState("lost");
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        if (this.state === "sent away") return;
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
    const rpc = new Rpc(url, (method, argument) => this.notified(method, argument));
    this.rpc = rpc;
    const ping = setInterval(() => rpc.call("hello").catch(() => {}), PING_MS);
    try {
      await Promise.all([rpc.ended, Promise.race([rpc.ended, rpc.opened.then(() => this.join(rpc))])]);
    } finally {
      clearInterval(ping);
      rpc.close();
    }
  }

  private notified(method: string, argument: unknown): void {
    if (method === "snapshot" || method === "delta") this.receive(method, argument as Frame);
    else if (method === "commands") this.listener.heard((argument as { commands: Deed[] }).commands);
    else if (method === "announcement") this.listener.announced(argument as Announcement);
    else if (method === "closing") this.closing(argument as RpcError);
  }

  /** Someone who has been kicked or removed does not come back until they choose to. */
  private closing({ code, message }: RpcError): void {
    this.trouble = sentence(message);
    if (code !== "forbidden" || this.state !== "live") return;
    this.outbox.reconnected(false);
    this.setState("sent away");
  }

  private async join(rpc: Rpc): Promise<void> {
    const outcome = await this.tokens.signIn(rpc);
    this.listener.signedIn(outcome);
    this.rights = await Rights.ask(rpc);
    await this.subscribe();
  }

  private subscribe(): Promise<unknown> {
    // The first subscription has no cells: its index tells the map where to look.
    const { region = null, pace } = this;
    this.askedRegion = this.region;
    this.subscription = "asked";
    this.isAnswered = false;
    const options = { index: true, cells: region !== null, region, every: pace.every, commands: true };
    // The reply is where the old subscription ends, and this runs before the next message is read.
    return this.call("subscribe", options).then(() => {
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
    if (this.state !== "live") {
      this.outbox.reconnected(continuity !== "new" && this.rights.user === this.lastUser);
      this.lastUser = this.rights.user;
      this.setState("live");
    }
    if (method === "snapshot" || frame.notices?.some(({ state }) => state)) this.alarms.ask();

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
