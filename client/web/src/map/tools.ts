// What floats over the map: the choice of shading, the legend, the level picker, zoom and the cursor's readout.
import { element, fillOnChange, setText } from "../ui/dom";
import { counted, formatField, formatNumber, sentenceCase } from "../ui/format";
import { iconButton } from "../ui/icons";
import { kindName, structureName, titleOf } from "../world/kinds";
import { type Coord, parsePlace } from "../world/places";
import { planetPressure } from "../world/sky";
import type { Station } from "../world/station";
import { contents, reading } from "../world/summaries";
import type { Camera } from "./camera";
import { formatShade, PRESSURE, type Shading, shareOf, TEMPERATURE } from "./shading";
import type { MapView } from "./view";

const ZOOM_STEP = 1.5;
const SPACE_HEIGHT = 500;
const SHADING_LABELS = { pressure: "Pressure", temperature: "Temperature", share: "Gas" };

const plain = (value: number): string => String(Number(value.toPrecision(6)));

export class MapTools {
  readonly elements: [top: HTMLElement, bottom: HTMLElement];
  /** The thing or wall under the pointer. */
  pointedAt: string | undefined;

  private readonly shadingButtons = new Map<string, HTMLButtonElement>();
  private readonly species = element("select", { "aria-label": "Gas", onchange: () => this.shadeBy("share") });
  private readonly levels = element("select.levels", {
    "aria-label": "Level",
    onchange: () => this.map.chooseLevel(Number(this.levels.value)),
  });
  private readonly legendTitle = element("span.title");
  private readonly ramp = element("div.ramp");
  private readonly middle = element("span");
  private readonly ends = [this.rangeInput("low"), this.rangeInput("high")] as const;
  private readonly automatic = element(
    "button.link",
    { type: "button", onclick: () => this.map.refitScale() },
    "Refit",
  );
  private readonly legend = element(
    "div.card.legend",
    {},
    element("div.spread", {}, this.species, this.legendTitle, this.automatic),
    this.ramp,
    element("div.spread", {}, this.ends[0], this.middle, this.ends[1]),
  );
  private readonly pipes = iconButton("pipe", "Show pipes", () => this.togglePipes());
  private readonly readout = element("output.readout.card", { "aria-live": "off" });

  constructor(
    private readonly map: MapView,
    private readonly station: Station,
  ) {
    for (const [name, label] of Object.entries(SHADING_LABELS)) {
      const onclick = () => this.shadeBy(name as Shading["name"]);
      this.shadingButtons.set(name, element("button", { type: "button", onclick }, label));
    }
    this.elements = [
      element(
        "div.map-top",
        {},
        element("div.card.tools", { role: "group", "aria-label": "Colour by" }, ...this.shadingButtons.values()),
        element(
          "div.card.tools",
          {},
          iconButton("down", "Level down", () => this.changeLevel(-1)),
          this.levels,
          iconButton("up", "Level up", () => this.changeLevel(1)),
        ),
      ),
      element(
        "div.map-bottom",
        {},
        this.legend,
        this.readout,
        element(
          "div.card.tools.zoom",
          {},
          this.pipes,
          iconButton("plus", "Zoom in", () => this.zoom(1)),
          iconButton("minus", "Zoom out", () => this.zoom(-1)),
          iconButton("fit", "Fit the station", () => map.fit()),
        ),
      ),
    ];
  }

  /** How far the tools reach into the map. */
  covered(): Camera["covered"] {
    const map = this.map.element.getBoundingClientRect();
    const top = this.elements[0].getBoundingClientRect().bottom - map.top;
    return { top, bottom: map.bottom - this.legend.getBoundingClientRect().top };
  }

  shadeBy(name: Shading["name"]): void {
    const share = shareOf(this.species.value, this.species.selectedIndex);
    this.map.shadeBy({ pressure: PRESSURE, temperature: TEMPERATURE, share }[name]);
  }

  changeLevel(change: number): void {
    this.map.chooseLevel(this.map.camera.level + change);
  }

  togglePipes(): void {
    this.map.showPipes(!this.map.showsPipes);
  }

  zoom(steps: number): void {
    this.map.move((camera) => camera.zoom(ZOOM_STEP ** steps));
  }

  update(): void {
    const { shading } = this.map.scale;
    for (const [name, button] of this.shadingButtons) button.ariaPressed = String(name === shading.name);
    const species = this.station.catalogue.world?.species ?? [];
    fillOnChange(this.species, species, () => species.map((name) => new Option(sentenceCase(name), name)));
    this.species.hidden = shading.name !== "share";

    setText(this.legendTitle, this.species.hidden ? `${shading.title}, ${shading.unit}` : shading.unit);
    this.ramp.style.background = shading.palette.gradient;
    this.showRange(document.activeElement);

    this.pipes.ariaPressed = String(this.map.showsPipes);
    this.updateLevels();
    const { cursor } = this.map;
    this.readout.hidden = !cursor;
    if (cursor) setText(this.readout, this.describe(cursor));
  }

  private showRange(leftAlone: Element | null): void {
    const { range, chosen } = this.map.scale;
    setText(this.middle, plain((range[0] + range[1]) / 2));
    this.legend.classList.toggle("fixed", chosen !== undefined);
    for (const [index, input] of this.ends.entries()) {
      const text = plain(range[index] ?? 0);
      if (input !== leftAlone && input.value !== text) input.value = text;
    }
  }

  private rangeInput(end: "low" | "high"): HTMLInputElement {
    const onchange = () => {
      this.map.scale.choose(end, input.valueAsNumber);
      this.showRange(null);
      this.map.redraw();
    };
    const label = `${sentenceCase(end)} end of the scale`;
    const input = element("input", { type: "number", step: "any", "aria-label": label, title: label, onchange });
    return input;
  }

  private updateLevels(): void {
    const { levels } = this.station.catalogue;
    const current = this.map.camera.level;
    const rows = [...new Set([...levels.keys(), current])]
      .sort((a, b) => b - a)
      .map((y) => {
        const { rooms = [], things = [] } = levels.get(y) ?? {};
        const holds = rooms.length > 0 ? counted(rooms.length, "room") : counted(things.length, "thing");
        return [y === current ? `Level ${y}` : `Level ${y} · ${holds}`, String(y)] as const;
      });
    fillOnChange(this.levels, [rows, current], () =>
      rows.map(([text, y]) => new Option(text, y, false, y === String(current))),
    );
  }

  private describe(at: Coord): string {
    const { station, pointedAt } = this;
    const entry = pointedAt ? station.catalogue.entries.get(pointedAt) : undefined;
    const wall = pointedAt ? parsePlace(pointedAt) : undefined;
    const structure = wall && station.structureAt(wall);
    const object = entry ? titleOf(entry) : structure && structureName(structure);
    if (entry?.kind === "thing") {
      const [state] = reading(station, entry);
      return [object, kindName(entry), state].filter(Boolean).join(" · ");
    }
    if (entry?.kind === "pipe")
      return [object, contents(station, entry.target), reading(station, entry)[0]].join(" · ");
    const { isBurning, iceMoles } = station.replica.hazards.at(at) ?? {};
    const hazards = [isBurning && "burning", iceMoles && `${formatNumber(iceMoles)} mol of ice`];
    const name = object ?? station.roomAt(at)?.target;
    return [name, at.join(", "), ...this.readings(at), ...hazards].filter(Boolean).join(" · ");
  }

  private readings(at: Coord): string[] {
    const cell = this.station.cell(at);
    if (this.station.isSolid(at)) return [cell?.block.isRock(cell.slot) ? "rock" : "solid"];
    if (!cell?.block.isPresent(cell.slot)) {
      const pressure = at[1] < SPACE_HEIGHT ? planetPressure(this.station) : 0;
      return ["outdoors", formatField("Pressure", pressure)];
    }
    const { shading } = this.map.scale;
    return [formatShade(shading, shading.ofCell(cell.block, cell.slot))];
  }
}
