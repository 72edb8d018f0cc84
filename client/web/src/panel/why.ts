// Why a room is gaining or losing gas.
import type { Why } from "../net/replies";
import type { Context } from "../ui/context";
import { element, fillOnChange, setText } from "../ui/dom";
import { section, targetLink } from "./rows";

const MOST_LINKS = 16;

export class WhyView {
  private readonly headline = element("p.headline");
  private readonly routes = element("ul.routes");
  private readonly links = element("div.chips");
  readonly element = section("Why", this.headline, this.routes, this.links);

  constructor(private readonly context: Context) {}

  /** The words are the server's own, which say such things as why a force field is down. */
  show({ text, routes }: Why): void {
    const [headline = "", ...lines] = text.split("\n");
    setText(this.headline, headline);
    fillOnChange(this.routes, lines, () =>
      lines.map((line) => {
        const [, amount = "", way = line] = /^\s*([-+\d.e]+)\s+(.*)$/.exec(line) ?? [];
        return element("li", {}, element("b", {}, amount), element("span", {}, way));
      }),
    );
    const stops = [...new Set(routes.flatMap((route) => route.via))].slice(0, MOST_LINKS);
    fillOnChange(this.links, stops.toSorted(), () => stops.map((target) => targetLink(this.context, target)));
    this.context.markRoutes(routes);
  }
}
