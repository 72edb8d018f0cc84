// Puts the page together, and passes what happens in one part to the others.
import { followGestures } from "./map/gestures";
import { MapTools } from "./map/tools";
import { MapView } from "./map/view";
import { Link } from "./net/link";
import type { Route } from "./net/replies";
import { keepToken, takeTokenFromAddress } from "./net/token";
import { Panel } from "./panel/panel";
import { Clock } from "./ui/clock";
import type { Context } from "./ui/context";
import { type KeyHelp, showKeys, TokenPrompt } from "./ui/dialogs";
import { element, setText } from "./ui/dom";
import { iconButton } from "./ui/icons";
import { followKeys, type Shortcut } from "./ui/keys";
import { Search } from "./ui/search";
import { followTheme } from "./ui/theme";
import { Toasts } from "./ui/toasts";
import type { Notice } from "./world/frames";
import { Station } from "./world/station";

const MAP_KEYS: KeyHelp[] = [
  [["←", "↑", "↓", "→"], "On the map: move the cursor; with Shift, pan"],
  [["Enter"], "On the map: inspect the room, then the cell"],
];

export class App implements Context {
  readonly station = new Station();
  readonly link: Link = new Link(this.station, {
    changed: () => this.linkChanged(),
    frame: (notices) => this.frameArrived(notices),
    tokenRefused: () => this.tokenRefused(),
  });

  private readonly map: MapView = new MapView(this.station, {
    needsRegion: (region) => this.link.watchRegion(region),
    drawn: () => this.drawn(),
  });
  private readonly tools = new MapTools(this.map, this.station);
  private readonly panel: Panel = new Panel(this);
  private readonly clock: Clock = new Clock(this);
  private readonly search: Search = new Search(this, () => this.panel.focus());
  private readonly toasts = new Toasts();
  private readonly worldName = element("h1");
  private readonly banner = element("p.banner.card", { role: "alert" });
  private readonly prompt = new TokenPrompt((token) => {
    keepToken(token);
    this.link.reconnect();
  });
  private readonly switchTheme = followTheme(() => {
    this.map.themeChanged();
    this.isPanelStale = true;
  });

  private isPanelStale = true;
  private hasHadFrame = false;
  private isShownAsAdmin = false;

  start(): void {
    const { map, tools } = this;
    const header = element(
      "header.bar",
      {},
      element(
        "div.brand",
        {},
        element("img", { src: "icon.svg", alt: "" }),
        element("b", {}, "atmosd"),
        this.worldName,
      ),
      this.search.element,
      this.clock.element,
      element(
        "div.tools.options",
        {},
        iconButton("theme", "Light or dark", this.switchTheme),
        iconButton("help", "Keys", () => this.showKeys()),
      ),
    );
    const messages = element("div.messages", {}, this.banner, this.toasts.element);
    const stage = element("main", {}, map.element, ...tools.elements, messages);
    document.body.append(header, stage, this.panel.element, this.prompt.element);

    const point = (target: string | undefined) => {
      tools.pointedAt = target;
    };
    followGestures(map, point, (target) => this.select(target));
    followKeys(this.shortcuts());
    addEventListener("hashchange", () => takeTokenFromAddress() && this.link.reconnect());
    takeTokenFromAddress();
    this.linkChanged();
    void this.link.run();
  }

  show(target: string | undefined): void {
    this.select(target);
    if (target) this.map.reveal(target);
  }

  markRoutes(routes: Route[]): void {
    this.map.routes = routes;
    this.map.redraw();
  }

  async command(method: string, ...parameters: unknown[]): Promise<boolean> {
    try {
      await this.link.call(method, ...parameters);
      return true;
    } catch (error) {
      this.toasts.show("refusal", (error as Error).message);
      return false;
    }
  }

  private select(target: string | undefined): void {
    if (this.map.select(target)) this.panel.inspect(target);
    else this.panel.open("station");
  }

  private frameArrived(notices: Notice[]): void {
    const added = this.panel.notices.add(notices, this.station.replica.tick);
    // Those from before the page opened are not news, and wait in the list.
    if (this.hasHadFrame) for (const { text } of added) this.toasts.show("notice", text);
    this.hasHadFrame = true;
    this.isPanelStale = true;
    this.map.frameArrived();
  }

  /** The page follows the map's pace, so that a burst of frames costs one update, and a hidden tab none. */
  private drawn(): void {
    this.tools.update();
    if (!this.isPanelStale) return;
    this.isPanelStale = false;
    this.clock.update();
    this.panel.update();
    const name = this.station.catalogue.world?.name;
    setText(this.worldName, name ?? "");
    document.title = name ? `${name} · atmosd` : "atmosd";
  }

  private linkChanged(): void {
    const { state, trouble, isAdmin } = this.link;
    document.body.classList.toggle("stale", state !== "live");
    const lost = this.hasHadFrame
      ? "Connection lost."
      : "The server cannot be reached. Behind a proxy, it needs --public-url.";
    setText(this.banner, state === "lost" ? [lost, trouble, "Trying again…"].filter(Boolean).join(" ") : "");
    this.prompt.setShown(state === "needs token");
    this.clock.update();
    if (isAdmin !== this.isShownAsAdmin) this.panel.rebuild();
    this.isShownAsAdmin = isAdmin;
  }

  private tokenRefused(): void {
    this.prompt.refused();
    this.toasts.show(
      "refusal",
      "The server refused the token. For the controls, open the address that atmosctl web --admin prints.",
    );
  }

  private shortcuts(): Shortcut[] {
    const { map, tools, clock } = this;
    return [
      { keys: { "/": () => this.search.input.focus() }, does: "Find by name" },
      { keys: { M: () => map.element.focus(), I: () => this.panel.focus() }, does: "Go to the map, or the inspector" },
      { keys: { "+": () => tools.zoom(1), "-": () => tools.zoom(-1) }, does: "Zoom in or out" },
      { keys: { F: () => map.fit() }, does: "Fit the station" },
      { keys: { "[": () => tools.changeLevel(-1), "]": () => tools.changeLevel(1) }, does: "Level down or up" },
      {
        keys: {
          1: () => tools.shadeBy("pressure"),
          2: () => tools.shadeBy("temperature"),
          3: () => tools.shadeBy("share"),
        },
        does: "Colour by pressure, temperature or gas",
      },
      { keys: { N: () => this.panel.open("notices") }, does: "Show notices" },
      { keys: { Escape: () => this.show(undefined) }, does: "Close the inspector" },
      { keys: { P: () => clock.togglePause() }, does: "Pause or resume", isForAdmin: true },
      { keys: { ".": () => clock.step() }, does: "Step one tick", isForAdmin: true },
      { keys: { T: this.switchTheme }, does: "Light or dark" },
      { keys: { "?": () => this.showKeys() }, does: "This list" },
    ];
  }

  private showKeys(): void {
    const offered = this.shortcuts().filter(({ isForAdmin }) => this.link.isAdmin || !isForAdmin);
    showKeys([...MAP_KEYS, ...offered.map(({ keys, does }): KeyHelp => [Object.keys(keys), does])]);
  }
}
