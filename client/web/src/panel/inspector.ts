// All about one target. It asks the server again as frames arrive, so its numbers are exact.
import { Question } from "../net/question";
import type { Description, Inspection } from "../net/replies";
import { failedWith } from "../net/rpc";
import type { Context } from "../ui/context";
import { element, fill, fillOnChange, setText } from "../ui/dom";
import { formatField, sentenceCase } from "../ui/format";
import { type IconName, icon, iconButton } from "../ui/icons";
import { History } from "../world/history";
import { iconOf, kindName, structureName, titleOf } from "../world/kinds";
import { parsePlace } from "../world/places";
import type { Fields } from "../world/replica";
import type { ThingType } from "../world/types";
import { AlarmList } from "./alarms";
import { FieldTable } from "./fields";
import { Plot } from "./plot";
import { type Part, section, TargetList } from "./rows";
import { ScriptView } from "./script";
import { itemName, Slots } from "./slots";
import { BUILT_WALL, emptyFace, Faces, Facts } from "./surroundings";
import { WhyView } from "./why";

const FIELDS_TO_PLOT = ["Pressure", "PressureOutput", "Demand", "Charge", "Altitude", "CanAirPass", "Setting", "On"];
const STRUCTURE_FIELDS = ["CanAirPass", "BuildState", "Health"];
const NO_DESCRIPTION: Description = { kind: "", writable: [] };
const MEMBER_HEADINGS = new Map([
  ["pipe", "Ends"],
  ["cable", "Devices"],
  ["rocket", "Riders"],
]);

function remarkOn(type: ThingType): string | undefined {
  if (type.is("stand_in"))
    return "Not simulated. It holds its fields for scripts, but does none of its work in the game.";
  return type.is("ignores_on") ? "It works whatever On is set to." : undefined;
}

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
  private readonly slots: Slots;
  private readonly alarms: AlarmList;
  private readonly parts: Part[] = [];
  /** For cells and walls, whose fields no frame carries. */
  private readonly ownHistory = new History();

  private fields: Fields = new Map();
  private description = NO_DESCRIPTION;
  private describedFor: object[] = [];
  private plotted: string | undefined;
  private pointedText = "";
  private item: string | undefined;
  private isDisposed = false;
  private readonly question = new Question(
    () => this.ask(),
    (error) => this.isDisposed || this.showFailure(error),
  );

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
    this.slots = new Slots(context, target);
    this.alarms = new AlarmList(context, target);
    if (entry && entry.kind !== "rocket") this.why = new WhyView(context, target, () => this.question.ask());
    if (entry?.kind === "thing" && context.station.catalogue.type(entry.type).holdsChip)
      this.script = new ScriptView(context, target, plot);
    if (place && !place.face) this.parts.push(new Faces(context, place.at));
    this.addMembers(place && !place.face ? "In this cell" : MEMBER_HEADINGS.get(entry?.kind ?? ""));

    // What someone has come to see goes first: an alarm's cause, or a housing's script. A machine's script can wait.
    const hasAlarm = context.station.alarms.some((alarm) => alarm.target === target);
    const isHousing = entry?.kind === "thing" && context.station.catalogue.type(entry.type).is("logic");
    const sections = new Set([
      hasAlarm && this.why?.element,
      isHousing && this.script?.element,
      this.plotSection,
      this.why?.element,
      this.slots.element,
      ...this.parts.map((part) => part.element),
      this.fieldSection,
      this.script?.element,
      this.facts.element,
      this.removing,
    ]);
    fill(this.body, ...sections);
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
      this.alarms.element,
      this.remark,
      this.body,
    );
  }

  update(): void {
    this.showHeading();
    for (const part of this.parts) part.update();
    this.alarms.update();
    this.question.ask();
  }

  dispose(): void {
    this.isDisposed = true;
    this.plot.dispose();
    this.script?.dispose();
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

  private async ask(): Promise<void> {
    const { link, station } = this.context;
    const versions = [station.replica.indexVersion, station.replica.geometryVersion];
    // What stops a press may change with any field.
    const isDescribed =
      !this.description.pressable && versions.every((version, index) => version === this.describedFor[index]);
    const [reply, description, why] = await Promise.all([
      link.call<Inspection>("inspect", this.target),
      isDescribed ? this.description : link.call<Description>("describe", this.target),
      this.why?.ask(),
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
    this.item = reply.item ?? undefined;
    const remark = isSolid
      ? "This cell is solid, and holds no gas."
      : (description.press_obstacle ?? remarkOn(station.catalogue.type(description.type ?? "")));
    fillOnChange(this.remark, remark, () => [remark && element("p", {}, remark)]);
    this.plotSection.hidden = fields.size === 0;
    this.fieldSection.hidden = fields.size === 0;
    this.showHeading();
    this.showActions();
    this.showFields();
    this.facts.show(description);
    this.script?.show(reply, fields);
    if (why) this.why?.show(why, fields);
    await this.slots.show(reply.slots ?? []);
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
    const subtitle =
      entry?.kind === "world"
        ? "The plot and the fields are the planet's"
        : [entry && kindName(entry), title !== target && target].filter(Boolean).join(" · ");
    fillOnChange(this.heading, [iconName, title, subtitle], () => [
      icon(iconName),
      element("div", {}, element("h2", {}, title), element("p", {}, subtitle)),
    ]);
  }

  /** For what the index does not list: a cell, a face, a slot, or a thing that is gone. */
  private placeHeading(): [icon: IconName, title: string] {
    const place = parsePlace(this.target);
    const { type } = this.description;
    if (!place) return ["device", this.item ? itemName(this.item) : this.target];
    if (!place.face) return ["cell", `Cell ${place.at.join(", ")}`];
    const structure = this.context.station.structureAt(place);
    if (structure) return [structure.type.icon, structureName(structure)];
    return ["wall", type ? sentenceCase(type) : "Empty face"];
  }

  private showActions(): void {
    const { context, target } = this;
    const { rights } = context.link;
    const { kind, pressable } = this.description;
    const remove = async () => {
      // A wall can be built again as it was. A device's settings and script cannot.
      if (this.description.type !== BUILT_WALL && !confirm(`Remove ${target} from the world?`)) return;
      if (await context.command("remove", target)) context.show(undefined);
    };
    const press = () => context.command("press", target);
    const canPress = rights.may("press") && pressable === true;
    const canRemove = rights.may("remove") && (kind === "thing" || kind === "structure");
    const repair = () => context.command("repair", target);
    const canRepair = rights.may("repair") && kind === "cable" && this.fields.get("Error") === 1;
    fillOnChange(this.pressing, [canPress, canRepair], () => [
      canRepair && element("button.primary", { type: "button", onclick: repair }, "Repair"),
      canPress && element("button.primary", { type: "button", onclick: press }, "Press"),
    ]);
    fillOnChange(this.removing, canRemove, () => [
      canRemove && element("button.plain.alarming", { type: "button", onclick: remove }, "Remove"),
    ]);
  }

  private showFields(): void {
    const { context, target, plotted = "" } = this;
    this.table.show(this.fields, context.link.rights.writableFields(this.description), plotted);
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
