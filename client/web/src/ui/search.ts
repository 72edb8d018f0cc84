// Finds a target by its name, label or type, a pipe network by its gas, or a cell by its coordinates.

import { iconOf, kindName, titleOf, typeOf } from "../world/kinds";
import { MOST_COORDINATE, parsePlace } from "../world/places";
import type { Station } from "../world/station";
import { contents } from "../world/summaries";
import type { Context } from "./context";
import { element, fill } from "./dom";
import { formatNumber } from "./format";
import { type IconName, icon } from "./icons";

interface Match {
  target: string;
  title: string;
  detail: string;
  icon: IconName;
  rank: number;
}

const MOST_MATCHES = 30;

/** Coordinates as people write them: `3 0 -2`, `[3, 0, -2]` or `cell/3/0/-2`. */
function placeNameOf(query: string): string {
  const numbers = query
    .replaceAll("−", "-")
    .split(/[\s,/()[\]]+/)
    .filter(Boolean);
  return numbers.every((text) => /^[-+]?\d+$/.test(text)) ? `cell/${numbers.map(Number).join("/")}` : query;
}

const isBeyondWorld = (placeName: string): boolean =>
  parsePlace(placeName)?.at.some((position) => Math.abs(position) > MOST_COORDINATE) ?? false;

/** What the list says under its rows, if anything. */
function footnote(query: string, count: number): string | undefined {
  if (count > MOST_MATCHES) return `${formatNumber(count - MOST_MATCHES)} more. Add a word to narrow it.`;
  if (count > 0) return undefined;
  if (isBeyondWorld(placeNameOf(query))) return `The world ends at ±${formatNumber(MOST_COORDINATE)}.`;
  return "Nothing has that name.";
}

function findMatches(station: Station, query: string): Match[] {
  const lower = query.trim().toLowerCase();
  if (lower === "") return [];
  const words = lower.split(/\s+/);
  const matches: Match[] = [];

  const placeName = placeNameOf(lower);
  const place = parsePlace(placeName);
  if (place && !isBeyondWorld(placeName))
    matches.push({ target: placeName, title: placeName, detail: "", icon: place.face ? "wall" : "cell", rank: 0 });

  for (const entry of station.catalogue.entries.values()) {
    if (entry.kind === "world") continue;
    const title = titleOf(entry);
    const kind = entry.kind === "pipe" ? `${kindName(entry)} · ${contents(station, entry.target)}` : kindName(entry);
    const names = [title.toLowerCase(), entry.target.toLowerCase()];
    const text = `${names.join(" ")} ${kind.toLowerCase()} ${typeOf(entry)}`;
    if (!words.every((word) => text.includes(word))) continue;
    const fits = (name: string) => (name === lower ? 1 : name.startsWith(lower) ? 2 : name.includes(lower) ? 3 : 4);
    const rank = Math.min(...names.map(fits));
    const detail = entry.kind === "thing" ? `${kind} · ${entry.at.join(", ")}` : kind;
    matches.push({ target: entry.target, title, detail, icon: iconOf(station.catalogue, entry), rank });
  }
  return matches.sort((a, b) => a.rank - b.rank || a.title.length - b.title.length);
}

/** Two things may share a label, a type and a cell. Then only their targets tell them apart. */
function detailOf(match: Match, matches: Match[]): string {
  const hasTwin = matches.some(
    (other) => other !== match && other.title === match.title && other.detail === match.detail,
  );
  return hasTwin ? `${match.detail} · ${match.target}` : match.detail;
}

export class Search {
  readonly input = element("input", {
    type: "search",
    role: "combobox",
    placeholder: "Find a room, network or thing",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": "Find by name",
    "aria-controls": "matches",
    "aria-expanded": "false",
    oninput: () => this.search(),
    onfocus: () => this.search(),
    onblur: () => this.setOpen(false),
    onkeydown: (event: KeyboardEvent) => this.keyPressed(event),
  });
  // Pressing on the list must not take the focus, or it would close before the click.
  private readonly list = element("ul.matches.card", {
    id: "matches",
    role: "listbox",
    tabindex: "-1",
    hidden: true,
    onmousedown: (event: Event) => event.preventDefault(),
  });
  readonly element = element("div.search", {}, icon("search"), this.input, element("kbd", {}, "/"), this.list);
  private matches: Match[] = [];
  private active = 0;

  constructor(
    private readonly context: Context,
    private readonly chosen: () => void,
  ) {}

  private search(): void {
    const all = findMatches(this.context.station, this.input.value);
    this.matches = all.slice(0, MOST_MATCHES);
    const options = this.matches.map((match, index) =>
      element(
        "li.row",
        { id: `match-${index}`, role: "option", onclick: () => this.choose(match) },
        icon(match.icon),
        element("span.names", {}, element("span.name", {}, match.title), element("small", {}, detailOf(match, all))),
      ),
    );
    const note = footnote(this.input.value.trim(), all.length);
    fill(this.list, ...options, note !== undefined && element("li.footnote", {}, note));
    this.setOpen(this.input.value.trim() !== "");
    this.activate(0);
  }

  private setOpen(isOpen: boolean): void {
    this.list.hidden = !isOpen;
    this.input.ariaExpanded = String(isOpen);
  }

  private activate(index: number): void {
    this.active = (index + this.matches.length) % this.matches.length;
    for (const [at, option] of [...this.list.children].entries()) option.ariaSelected = String(at === this.active);
    this.list.children[this.active]?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", this.list.children[this.active]?.id ?? "");
  }

  private choose({ target }: Match): void {
    this.input.value = "";
    this.context.show(target);
    this.chosen();
  }

  private keyPressed(event: KeyboardEvent): void {
    const match = this.matches[this.active];
    if (event.key === "ArrowDown") this.activate(this.active + 1);
    else if (event.key === "ArrowUp") this.activate(this.active - 1);
    else if (event.key === "Enter" && match) this.choose(match);
    else return;
    event.preventDefault();
  }
}
