// Puts the page together, and passes what happens in one part to the others.
import { followGestures } from "./map/gestures";
import { MapTools } from "./map/tools";
import { MapView } from "./map/view";
import { Link, type LinkState } from "./net/link";
import type { Announcement, Deed, Role } from "./net/replies";
import { type SignIn, takeTokenFromAddress } from "./net/token";
import { Panel } from "./panel/panel";
import { Clock } from "./ui/clock";
import type { Context, Flow } from "./ui/context";
import { type KeyHelp, showKeys, TokenPrompt } from "./ui/dialogs";
import { element, setText } from "./ui/dom";
import { iconButton } from "./ui/icons";
import { followKeys, type Shortcut } from "./ui/keys";
import { Search } from "./ui/search";
import { followTheme } from "./ui/theme";
import { Toasts } from "./ui/toasts";
import { deedInWords } from "./world/deeds";
import type { Notice } from "./world/frames";
import { parsePlace } from "./world/places";
import { Station } from "./world/station";
import { type Continuity, startsAfresh } from "./world/stream";

const MAP_KEYS: KeyHelp[] = [
  [["←", "↑", "↓", "→"], "On the map: move the cursor; with Shift, pan"],
  [["Enter"], "On the map: inspect the room, then the cell"],
];

export class App implements Context {
  readonly station = new Station();
  readonly link: Link = new Link(this.station, {
    changed: () => this.linkChanged(),
    frame: (notices, continuity) => this.frameArrived(notices, continuity),
    signedIn: (outcome) => this.signedIn(outcome),
    heard: (deeds) => this.heard(deeds),
    announced: (announcement) => this.announced(announcement),
    alarmsChanged: () => this.refresh(),
  });

  private readonly map: MapView = new MapView(this.station, {
    needsRegion: (region) => this.link.watchRegion(region),
    drawn: () => this.drawn(),
    covered: () => this.tools.covered(),
  });
  private readonly tools: MapTools = new MapTools(this.map, this.station);
  private readonly panel: Panel = new Panel(this);
  private readonly clock: Clock = new Clock(this);
  private readonly search: Search = new Search(this, () => this.panel.focus());
  private readonly toasts = new Toasts();
  private readonly worldName = element("h1");
  private readonly banner = element("p.banner.card", { role: "alert" });
  private readonly prompt = new TokenPrompt((token) => this.link.tryToken(token));
  private readonly switchTheme = followTheme(() => {
    this.map.themeChanged();
    this.isPanelStale = true;
  });

  private isPanelStale = true;
  private hasHadFrame = false;
  private shownRole: Role = "observer";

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
    addEventListener("hashchange", () => this.tryTokenInAddress());
    this.tryTokenInAddress();
    this.linkChanged();
    void this.link.run();
  }

  show(target: string | undefined): void {
    this.select(target);
    if (target) this.map.reveal(target);
  }

  markRoutes(routes: Flow[]): void {
    this.map.routes = routes;
    this.map.redraw();
  }

  markPower(isShown: boolean): void {
    this.map.showPower(isShown);
  }

  complain(text: string): void {
    this.toasts.show("refusal", text);
  }

  command(command: string, ...parameters: unknown[]): Promise<boolean> {
    return this.outcomeOf(this.link.command(command, ...parameters));
  }

  request(method: string, ...parameters: unknown[]): Promise<boolean> {
    return this.outcomeOf(this.link.call(method, ...parameters));
  }

  private async outcomeOf(reply: Promise<unknown>): Promise<boolean> {
    try {
      await reply;
      return true;
    } catch (error) {
      this.complain((error as Error).message);
      return false;
    } finally {
      this.refresh(); // a refusal brings no frame
    }
  }

  private refresh(): void {
    this.isPanelStale = true;
    this.map.redraw();
  }

  /** Only the latest of other people's commands is shown, so that a busy player does not crowd out a notice. */
  private heard(deeds: Deed[]): void {
    const deed = deeds.findLast(({ user }) => user !== this.link.rights.user);
    if (deed) {
      this.toasts.clear("deed");
      this.toasts.show("deed", `${deed.user} ${deedInWords(deed)}`);
    }
    this.panel.people.outdate();
    this.refresh();
  }

  private announced(announcement: Announcement): void {
    this.toasts.show("announcement", `${announcement.user}: ${announcement.text}`);
    this.panel.notices.announce(announcement);
    this.refresh();
  }

  private select(target: string | undefined): void {
    if (this.map.select(target)) this.panel.inspect(target);
    else this.panel.open("station");
  }

  private tryTokenInAddress(): void {
    const token = takeTokenFromAddress();
    if (token) this.link.tryToken(token);
  }

  private frameArrived(notices: Notice[], continuity: Continuity): void {
    if (continuity === "new") this.openWorld();
    if (continuity === "rewound") this.showRewind();
    if (continuity === "gone back") this.panel.notices.forgetAfter(this.station.replica.tick);
    const added = this.panel.notices.add(notices);
    // Those from before the world was opened are not news. They wait in the list, as do those for its file's author.
    const news = startsAfresh(continuity) ? [] : added.filter(({ code }) => code !== "event_refused");
    for (const { text, target, state } of news)
      if (state !== "cleared") this.toasts.show("notice", text, () => this.show(target));
    this.hasHadFrame = true;
    this.refresh();
  }

  private openWorld(): void {
    this.tools.update(); // the legend needs its contents before the map can measure it
    this.map.openWorld();
    this.forgetPast();
  }

  /** It is the same place, so the view stays where it is. */
  private showRewind(): void {
    this.forgetPast();
    this.toasts.show("notice", `The world was rewound to tick ${this.station.replica.tick}.`);
  }

  /** Nothing of the world before may stay on show. What was picked stays picked if this world has it too. */
  private forgetPast(): void {
    this.panel.notices.clear();
    this.toasts.clear("notice");
    const { selected } = this.map;
    if (selected && !parsePlace(selected) && !this.station.catalogue.entries.has(selected)) this.select(undefined);
    this.panel.rebuild();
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
    const { state, trouble, rights } = this.link;
    document.body.classList.toggle("stale", state !== "live");
    const lost = this.hasHadFrame ? "Connection lost." : "The server cannot be reached.";
    const banners: Partial<Record<LinkState, unknown[]>> = {
      lost: [lost, trouble, "Trying again…"],
      "sent away": [trouble, "Reload the page to connect again."],
    };
    setText(this.banner, banners[state]?.filter(Boolean).join(" ") ?? "");
    this.prompt.setShown(state === "needs token");
    this.clock.update();
    if (rights.role !== this.shownRole) this.panel.rebuild();
    this.shownRole = rights.role;
  }

  private signedIn({ role, wasRefused }: SignIn): void {
    // The page's own attempts, which have no token, leave the last refusal on show.
    if (!role && !wasRefused) return;
    this.toasts.clear("refusal");
    this.prompt.setRefused(wasRefused);
    if (!wasRefused) return;
    const advice = role
      ? "The one before it still holds."
      : "For the controls, open the address that atmosctl web --admin prints.";
    this.complain(`The server refused the token. ${advice}`);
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
      { keys: { L: () => tools.togglePipes() }, does: "Show or hide pipes" },
      {
        keys: {
          W: () => this.panel.open("power"),
          U: () => this.panel.open("people"),
          N: () => this.panel.open("notices"),
        },
        does: "Show power, people or notices",
      },
      { keys: { Escape: () => this.show(undefined) }, does: "Close the inspector" },
      { keys: { P: () => clock.togglePause() }, does: "Pause or resume", needs: "pause" },
      { keys: { ".": () => clock.step() }, does: "Step one tick", needs: "step" },
      { keys: { T: this.switchTheme }, does: "Light or dark" },
      { keys: { "?": () => this.showKeys() }, does: "This list" },
    ];
  }

  private showKeys(): void {
    const offered = this.shortcuts().filter(({ needs }) => !needs || this.link.rights.may(needs));
    showKeys([...MAP_KEYS, ...offered.map(({ keys, does }): KeyHelp => [Object.keys(keys), does])]);
  }
}
