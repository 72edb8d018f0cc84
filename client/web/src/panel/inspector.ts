// All about one target. It asks the server again as frames arrive, so its numbers are exact.
import type { Description, Script, Why } from "../net/replies";
import { failedWith } from "../net/rpc";
import type { Context } from "../ui/context";
import { element, fill, fillOnChange, setText } from "../ui/dom";
import { formatField, sentenceCase } from "../ui/format";
import { type IconName, icon, iconButton } from "../ui/icons";
import { History } from "../world/history";
import { iconOf, kindName, structureName, titleOf } from "../world/kinds";
import { parsePlace } from "../world/places";
import type { Fields } from "../world/replica";
import { FieldTable } from "./fields";
import { Plot } from "./plot";
import { type Part, section, TargetList } from "./rows";
import { ScriptView } from "./script";
import { BUILT_WALL, emptyFace, Faces, Facts } from "./surroundings";
import { WhyView } from "./why";

const LEAST_REFRESH_MS = 100;
const FIELDS_TO_PLOT = ["Pressure", "PressureOutput", "Demand", "Altitude", "CanAirPass", "Setting", "On"];
const STRUCTURE_FIELDS = ["CanAirPass", "BuildState", "Health"];
const NO_DESCRIPTION: Description = { kind: "", writable: [] };
const MEMBER_HEADINGS = new Map([
  ["pipe", "Ends"],
  ["cable", "Devices"],
  ["rocket", "Riders"],
]);

export class Inspector implements Part {
  readonly element: HTMLElement;
  private readonly heading = element("div.heading");
  private readonly problem = element("p.problem");
  /** Says why there is little or nothing to read here. */
  private readonly remark = element("section.remark");
  private readonly body = element("div", { hidden: true });
  private readonly pressing = element("div.actions");
  private readonly removing = element("section.actions");
  private readonly plotTitle = element("span");
  private readonly plotValue = element("span.figure");
  private readonly plot = new Plot((text) => {
    this.pointedText = text;
    this.showFigure();
  });
  private readonly plotSection = section(element("span.spread", {}, this.plotTitle, this.plotValue), this.plot.element);
  private readonly table: FieldTable;
  private readonly fieldSection: HTMLElement;
  private readonly facts: Facts;
  private readonly why: WhyView | undefined;
  private readonly script: ScriptView | undefined;
  private readonly parts: Part[] = [];
  /** For cells and walls, whose fields no frame carries. */
  private readonly ownHistory = new History();

  private fields: Fields = new Map();
  private description = NO_DESCRIPTION;
  private describedFor: object[] = [];
  private plotted: string | undefined;
  private pointedText = "";
  private phase: "idle" | "asking" | "stale" | "disposed" = "idle";

  constructor(
    private readonly context: Context,
    readonly target: string,
  ) {
    const entry = context.station.catalogue.entries.get(target);
    const place = parsePlace(target);
    const plot = (field: string) => {
      this.plotted = field;
      this.showFields();
      this.plot.element.scrollIntoView({ block: "nearest" });
    };
    this.table = new FieldTable(context, target, plot);
    this.fieldSection = section("Fields", this.table.element);
    this.facts = new Facts(context, target);
    if (entry?.kind === "room") this.why = new WhyView(context);
    if (entry?.kind === "thing" && context.station.catalogue.type(entry.type).holdsChip)
      this.script = new ScriptView(context, target, plot);
    if (place && !place.face) this.parts.push(new Faces(context, place.at));
    this.addMembers(place && !place.face ? "In this cell" : MEMBER_HEADINGS.get(entry?.kind ?? ""));

    fill(
      this.body,
      this.script?.element,
      this.plotSection,
      this.why?.element,
      ...this.parts.map((part) => part.element),
      this.fieldSection,
      this.facts.element,
      this.removing,
    );
    const header = element(
      "header",
      {},
      this.heading,
      this.pressing,
      iconButton("locate", "Show on the map", () => context.show(target)),
      iconButton("close", "Close the inspector", () => context.show(undefined)),
    );
    this.element = element(
      "article.inspector",
      { "aria-label": "Inspector", tabindex: "-1" },
      header,
      this.problem,
      this.remark,
      this.body,
    );
  }

  update(): void {
    this.showHeading();
    for (const part of this.parts) part.update();
    if (this.phase === "idle") void this.refresh();
    else if (this.phase === "asking") this.phase = "stale";
  }

  dispose(): void {
    this.phase = "disposed";
    this.plot.dispose();
    this.script?.dispose();
  }

  private get isDisposed(): boolean {
    return this.phase === "disposed";
  }

  private addMembers(heading: string | undefined): void {
    if (!heading) return;
    const { context, target } = this;
    const place = parsePlace(target);
    const members = () =>
      place ? context.station.catalogue.thingsAt(place) : context.station.catalogue.members(target);
    const list = new TargetList(context, members);
    const whole = section(heading, list.element);
    const update = () => {
      whole.hidden = members().length === 0;
      list.update();
    };
    this.parts.push({ element: whole, update });
  }

  /** One round of questions at a time, however fast frames come. The last frame is always asked about. */
  private async refresh(): Promise<void> {
    do {
      this.phase = "asking";
      try {
        await this.ask();
      } catch (error) {
        if (!failedWith(error, "disconnected") && !this.isDisposed) this.showFailure(error);
      }
      await new Promise((resolve) => setTimeout(resolve, LEAST_REFRESH_MS));
    } while (!this.isDisposed && this.phase !== "asking");
    if (!this.isDisposed) this.phase = "idle";
  }

  private async ask(): Promise<void> {
    const { link, station } = this.context;
    const versions = [station.replica.indexVersion, station.replica.geometryVersion];
    const isDescribed = versions.every((version, index) => version === this.describedFor[index]);
    const [reply, description, why] = await Promise.all([
      link.call<Record<string, unknown> & Script>("inspect", this.target),
      isDescribed ? this.description : link.call<Description>("describe", this.target),
      this.why && link.call<Why>("why", this.target),
    ]);
    if (this.isDisposed) return;
    this.description = description;
    this.describedFor = versions;

    // Fields start with a capital, but for a housing's registers.
    const isSolid = this.isSolidCell();
    const isShown = (key: string) => (isSolid ? STRUCTURE_FIELDS.includes(key) : /^([A-Z]|r\d)/.test(key));
    const fields = new Map(Object.entries(reply).filter(([key]) => isShown(key)) as [string, number][]);
    this.ownHistory.advance(station.replica.tick);
    for (const [field, value] of fields)
      this.ownHistory.record(this.target, field, this.fields.get(field) ?? value, value);
    this.fields = fields;
    if (!fields.has(this.plotted ?? ""))
      this.plotted = FIELDS_TO_PLOT.find((field) => fields.has(field)) ?? [...fields.keys()][0];

    this.showProblem("");
    const ignoresOn = station.catalogue.type(description.type ?? "").is("ignores_on");
    const remark = isSolid ? "This cell is solid, and holds no gas." : ignoresOn && "It works whatever On is set to.";
    fillOnChange(this.remark, remark, () => [remark && element("p", {}, remark)]);
    this.plotSection.hidden = fields.size === 0;
    this.fieldSection.hidden = fields.size === 0;
    this.showHeading();
    this.showActions();
    this.showFields();
    this.facts.show(description);
    this.script?.show(reply, fields);
    if (why) this.why?.show(why);
  }

  private isSolidCell(): boolean {
    const place = parsePlace(this.target);
    return place !== undefined && !place.face && this.context.station.isSolid(place.at);
  }

  private showFailure(error: unknown): void {
    const { at, face } = parsePlace(this.target) ?? {};
    const isEmptyFace = at && face && failedWith(error, "not_found");
    this.showProblem(isEmptyFace ? "" : (error as Error).message);
    this.body.hidden = true;
    this.description = NO_DESCRIPTION;
    this.describedFor = [];
    this.context.markRoutes([]);
    this.showHeading();
    this.showActions();
    const isWatched = isEmptyFace && this.context.link.watches(at);
    fillOnChange(this.remark, [isEmptyFace, isWatched], () => (isEmptyFace ? emptyFace(this.context, at, face) : []));
  }

  private showProblem(text: string): void {
    setText(this.problem, text);
    this.body.hidden = text !== "";
  }

  private showHeading(): void {
    const { target } = this;
    const { catalogue } = this.context.station;
    const entry = catalogue.entries.get(target);
    const [iconName, title] = entry ? [iconOf(catalogue, entry), titleOf(entry)] : this.placeHeading();
    const subtitle = [entry && kindName(entry), title !== target && target].filter(Boolean).join(" · ");
    fillOnChange(this.heading, [iconName, title, subtitle], () => [
      icon(iconName),
      element("div", {}, element("h2", {}, title), element("p", {}, subtitle)),
    ]);
  }

  /** For what the index does not list: a cell, a face, or a thing that is gone. */
  private placeHeading(): [icon: IconName, title: string] {
    const place = parsePlace(this.target);
    const { type } = this.description;
    if (!place) return ["device", this.target];
    if (!place.face) return ["cell", `Cell ${place.at.join(", ")}`];
    const structure = this.context.station.structureAt(place);
    if (structure) return [structure.type.icon, structureName(structure)];
    return ["wall", type ? sentenceCase(type) : "Empty face"];
  }

  private showActions(): void {
    const { context, target } = this;
    const { kind, pressable } = this.description;
    const remove = async () => {
      // A wall can be built again as it was. A device's settings and script cannot.
      if (this.description.type !== BUILT_WALL && !confirm(`Remove ${target} from the world?`)) return;
      if (await context.command("remove", target)) context.show(undefined);
    };
    const press = () => context.command("press", target);
    const canPress = context.link.isAdmin && pressable === true;
    const canRemove = context.link.isAdmin && (kind === "thing" || kind === "structure");
    fillOnChange(this.pressing, canPress, () => [
      canPress && element("button.primary", { type: "button", onclick: press }, "Press"),
    ]);
    fillOnChange(this.removing, canRemove, () => [
      canRemove && element("button.plain.alarming", { type: "button", onclick: remove }, "Remove"),
    ]);
  }

  private showFields(): void {
    const { context, target, plotted = "" } = this;
    this.table.show(this.fields, context.link.isAdmin ? this.description.writable : [], plotted);
    const history = context.station.fields(target).has(plotted) ? context.station.history : this.ownHistory;
    this.plot.show(plotted, history.series(target, plotted, this.fields.get(plotted) ?? Number.NaN));
    setText(this.plotTitle, plotted);
    this.showFigure();
  }

  private showFigure(): void {
    const { plotted = "" } = this;
    setText(this.plotValue, this.pointedText || formatField(plotted, this.fields.get(plotted) ?? Number.NaN));
  }
}
