// Finds a target by its name, label or type, or a cell by its coordinates.
import type { Catalogue } from "../world/catalogue";
import { iconOfType, kindName, titleOf, typeOf } from "../world/kinds";
import { parsePlace } from "../world/places";
import type { Context } from "./context";
import { element, fill } from "./dom";
import { icon } from "./icons";

interface Match {
  target: string;
  title: string;
  detail: string;
  type: string;
  rank: number;
}

const MOST_MATCHES = 30;

function findMatches(catalogue: Catalogue, query: string): Match[] {
  const lower = query.trim().toLowerCase();
  if (lower === "") return [];
  const words = lower.split(/\s+/);
  const matches: Match[] = [];

  const placeName = /^[-\d]/.test(lower) ? `cell/${lower.split(/[\s,/]+/).join("/")}` : lower;
  const place = parsePlace(placeName);
  if (place)
    matches.push({ target: placeName, title: placeName, detail: "", type: place.face ? "face" : "cell", rank: 0 });

  for (const entry of catalogue.entries.values()) {
    if (entry.kind === "world") continue;
    const [title, kind] = [titleOf(entry), kindName(entry)];
    const names = [title.toLowerCase(), entry.target.toLowerCase()];
    const text = `${names.join(" ")} ${kind.toLowerCase()} ${typeOf(entry)}`;
    if (!words.every((word) => text.includes(word))) continue;
    const fits = (name: string) => (name === lower ? 1 : name.startsWith(lower) ? 2 : name.includes(lower) ? 3 : 4);
    const rank = Math.min(...names.map(fits));
    const detail = entry.kind === "thing" ? `${kind} · level ${entry.at[1]}` : kind;
    matches.push({ target: entry.target, title, detail, type: typeOf(entry), rank });
  }
  return matches.sort((a, b) => a.rank - b.rank || a.title.length - b.title.length).slice(0, MOST_MATCHES);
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
    this.matches = findMatches(this.context.station.catalogue, this.input.value);
    const options = this.matches.map((match, index) =>
      element(
        "li.row",
        { id: `match-${index}`, role: "option", onclick: () => this.choose(match) },
        icon(iconOfType(match.type)),
        element("span.name", {}, match.title),
        element("span.reading", {}, match.detail),
      ),
    );
    fill(this.list, ...options, options.length === 0 && element("li.row.more", {}, "Nothing has that name."));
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
