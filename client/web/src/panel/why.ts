// Why a target is gaining or losing gas or heat, or why a device is not running.
import type { Route, Why } from "../net/replies";
import type { Context, Flow } from "../ui/context";
import { element, fillOnChange, setText } from "../ui/dom";
import { formatNumber, sentenceCase, shareField } from "../ui/format";
import type { Notice } from "../world/frames";
import type { Fields } from "../world/replica";
import { section, targetLink } from "./rows";

const MOST_LINKS = 16;

/** What explains an alarm. For "pressure", the server chooses whichever of gas and heat is changing that more. */
function quantityBehind({ code, text }: Notice, species: string[]): string | undefined {
  if (code === "overpressure") return "pressure";
  if (code === "frozen_pipe" || code === "fire") return "heat";
  if (code !== "unbreathable") return undefined;
  // Air is at fault for one of its gases, which the text then names, or else for its temperature.
  return species.find((name) => text.includes(`: its ${name} is `)) ?? "heat";
}

function flowOf({ via, to, moles, heat, species }: Route, of: string): Flow {
  const gain = of === "heat" ? heat : of === "moles" ? moles : (species[of] ?? 0);
  return { via, to, gain, amount: `${formatNumber(Math.abs(gain))} ${of === "heat" ? "J" : "mol"}/tick` };
}

function routeItem(line: string): HTMLElement {
  const [, amount, way] = /^\s*([-+]?\d[-+\d.e]*(?: \w+)?) {2,}(.*)$/.exec(line) ?? [];
  if (!amount) return element("li", {}, element("span.whole", {}, line.trim()));
  return element("li", {}, element("b", {}, amount), element("span", {}, way));
}

export class WhyView {
  private readonly choice = element("select", {
    "aria-label": "Why of",
    hidden: true,
    onchange: () => {
      this.of = this.choice.value;
      this.changed();
    },
  });
  private readonly headline = element("p.headline");
  private readonly routes = element("ul.routes");
  private readonly links = element("div.chips");
  readonly element = section(element("span.spread", {}, "Why", this.choice), this.headline, this.routes, this.links);
  /** A species that has been seen stays on offer, so that the list does not change while it is open. */
  private readonly speciesSeen = new Set<string>();
  private of: string | undefined;

  constructor(
    private readonly context: Context,
    private readonly target: string,
    private readonly changed: () => void,
  ) {
    const alarm = context.station.alarms.findLast((standing) => standing.target === target);
    this.of = alarm && quantityBehind(alarm, context.station.catalogue.world?.species ?? []);
  }

  ask(): Promise<Why> {
    return this.context.link.call<Why>("why", this.target, ...(this.of ? [this.of] : []));
  }

  /** The words are the server's own, which say such things as why a force field is down. */
  show({ of, text, routes, opening, network, fastest = [] }: Why, fields: Fields): void {
    const [headline = "", ...lines] = text.split("\n");
    setText(this.headline, headline);
    fillOnChange(this.routes, lines, () => lines.map(routeItem));
    const flows = routes.map((route) => flowOf(route, of)).filter(({ gain }) => gain !== 0);
    const causes = [opening, network, ...flows.flatMap(({ via }) => via), ...fastest.map(({ target }) => target)];
    const stops = [...new Set(causes)].filter((stop) => stop !== undefined).slice(0, MOST_LINKS);
    fillOnChange(this.links, stops.toSorted(), () => stops.map((stop) => targetLink(this.context, stop)));
    this.showChoice(of, fields);
    this.context.markRoutes(flows);
  }

  private showChoice(of: string, fields: Fields): void {
    this.choice.hidden = !fields.has("TotalMoles") && this.target !== "world";
    const all = this.context.station.catalogue.world?.species ?? [];
    for (const species of all) if (species === of || fields.get(shareField(species))) this.speciesSeen.add(species);
    const offered = all.filter((species) => this.speciesSeen.has(species));
    fillOnChange(this.choice, offered, () => [
      new Option("All gas", "moles"),
      new Option("Heat", "heat"),
      ...offered.map((species) => new Option(sentenceCase(species), species)),
    ]);
    const shown = this.of === undefined || this.of === "pressure" ? of : this.of;
    if (this.choice.value !== shown) this.choice.value = shown;
  }
}
