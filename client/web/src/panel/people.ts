// Who is here and what they have done. An admin can also invite someone, announce, and rewind.
import { Question } from "../net/question";
import type { Deed, Person } from "../net/replies";
import type { Context } from "../ui/context";
import { type Child, element, fillOnChange, form, setText } from "../ui/dom";
import { counted, formatGameTime } from "../ui/format";
import { icon, iconButton } from "../ui/icons";
import { deedInWords, deedTarget, isUndo, leftBehind } from "../world/deeds";
import { invitationForm } from "./invitation";
import { type Part, section, targetLink } from "./rows";

const MOST_DEEDS = 50;
/** No notification tells of people coming and going, or of a refused command. */
const POLL_MS = 2000;

const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export class People implements Part {
  private readonly problem = element("p.problem");
  private readonly here = element("ul.here", { "aria-label": "Here now" });
  private readonly controls = element("div");
  private readonly deeds = element("ol.deeds", { "aria-label": "Commands" });
  readonly element = element(
    "div.sections",
    {},
    section("Here now", this.problem, this.here),
    this.controls,
    section("Latest commands", this.deeds),
  );
  private readonly question = new Question(
    () => this.ask(),
    ({ message }) => setText(this.problem, message),
  );
  private askedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly context: Context) {
    setInterval(() => this.element.isConnected && !document.hidden && this.update(), POLL_MS);
  }

  /** Call when a command has been applied. */
  outdate(): void {
    this.askedAt = Number.NEGATIVE_INFINITY;
  }

  update(): void {
    const { context } = this;
    const { rights } = context.link;
    fillOnChange(this.controls, rights.role, () => [
      rights.may("add_user") && section("Invite someone", ...invitationForm(context)),
      rights.may("announce") && section("Announce", this.announcementForm()),
    ]);
    if (performance.now() - this.askedAt < POLL_MS / 2) return;
    this.askedAt = performance.now();
    this.question.ask();
  }

  private async ask(): Promise<void> {
    const { link } = this.context;
    const [people, history] = await Promise.all([
      link.call<Person[]>("who"),
      link.call<Deed[]>("history", { limit: MOST_DEEDS }),
    ]);
    setText(this.problem, "");
    fillOnChange(this.here, [people, link.rights.user], () => people.map((person) => this.person(person)));
    const deeds = history.toReversed();
    const behind = leftBehind(deeds);
    const lastRewind = deeds.find(({ command, outcome }) => command === "rewind" && outcome === "ok");
    fillOnChange(this.deeds, [deeds.map(({ id, time }) => [id, time]), link.rights.role], () =>
      deeds.map((deed) => this.deed(deed, behind.has(deed), deed === lastRewind)),
    );
  }

  private person({ name, role, connections }: Person): HTMLElement {
    const isAnonymous = name === "observer";
    const you = !isAnonymous && name === this.context.link.rights.user ? " (you)" : "";
    const title = isAnonymous ? `${counted(connections, "observer")} with no name` : `${name}${you}`;
    return element("li", {}, icon("person"), element("span", {}, title), element("span.unit", {}, role));
  }

  private deed(deed: Deed, isBehind: boolean, isLastRewind: boolean): HTMLElement {
    const { context } = this;
    const target = deedTarget(deed) ?? "";
    const words = deedInWords(deed);
    const isKnown = context.station.catalogue.entries.has(target) || context.station.catalogue.placeOf(target);
    const when = `${formatGameTime(deed.tick)} · ${timeFormat.format(deed.time * 1000)}${isBehind ? " · undone" : ""}`;
    const text = element(
      isBehind || deed.message ? "p.void" : "p",
      {},
      element("b", {}, `${deed.user ?? "Someone"} `),
      isKnown ? targetLink(context, target, words) : words,
    );
    const refusal = deed.message && element("small.alarming", {}, `Refused: ${deed.message}`);
    const mayRewind = context.link.rights.may("rewind") && !isBehind && !deed.message;
    const details = element("div", {}, text, refusal, element("small", {}, when));
    return element("li", {}, details, mayRewind && this.rewindButton(deed, isLastRewind));
  }

  /** A rewind goes to the end of a tick, with its commands, so it names the tick before. */
  private rewindButton(deed: Deed, isLastRewind: boolean): Child {
    const rewind = (question: string, to: number | string) => {
      if (confirm(question)) void this.context.request("rewind", to);
    };
    if (deed.command === "rewind") {
      const onclick = () => rewind("Undo this rewind, and all that has happened since, for everyone?", "undo");
      return isLastRewind && !isUndo(deed) && element("button.plain", { type: "button", onclick }, "Undo");
    }
    const question = `Take the world back to ${formatGameTime(deed.tick - 1)}, for everyone? This command and all since are undone.`;
    return deed.tick > 0 && iconButton("rewind", "Rewind to before this", () => rewind(question, deed.tick - 1));
  }

  private announcementForm(): HTMLElement {
    const input = element("input", { required: true, autocomplete: "off", "aria-label": "Announcement" });
    const submit = async () => {
      if (await this.context.request("announce", input.value)) input.value = "";
    };
    return form("form.inline", submit, input, element("button.plain", {}, "Send"));
  }
}
