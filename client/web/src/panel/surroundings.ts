// What a target is joined to: a thing's place and networks, and what stands in and around a cell.
import type { Description } from "../net/replies";
import type { Context } from "../ui/context";
import { type Child, element, fillOnChange } from "../ui/dom";
import { counted, sentenceCase } from "../ui/format";
import { PORTS } from "../world/frames";
import { type Coord, FACES, type Face, placeTarget } from "../world/places";
import { type Part, section, targetLink } from "./rows";

type Fact = [name: string, text: string | undefined, target?: string | null | undefined];

function factsOf({ station }: Context, target: string, description: Description): Fact[] {
  const entry = station.catalogue.entries.get(target);
  if (entry?.kind === "room") {
    const [low, high] = [entry.from[1], entry.to[1]];
    return [
      ["Size", counted(entry.cells, "cell")],
      low === high ? ["Level", String(low)] : ["Levels", `${low} to ${high}`],
    ];
  }
  const place = station.catalogue.placeOf(target);
  const thing = entry?.kind === "thing" ? entry : undefined;
  const where = place && (thing || place.face) && [place.at.join(", "), place.face].filter(Boolean).join(" on ");
  return [
    ["Cell", where, where && placeTarget({ at: place.at })],
    ["Room", undefined, place && station.roomAt(place.at)?.target],
    ...[...PORTS, "cable" as const, "rocket" as const].map((key): Fact => [sentenceCase(key), undefined, thing?.[key]]),
    ...Object.entries(description.pins ?? {}).map(([pin, device]): Fact => [pin, undefined, device]),
    ["Prefab", description.prefab ?? undefined],
  ];
}

export class Facts {
  readonly element = element("dl.facts");

  constructor(
    private readonly context: Context,
    private readonly target: string,
  ) {}

  show(description: Description): void {
    const facts = factsOf(this.context, this.target, description).filter(([, text, target]) => text || target);
    fillOnChange(this.element, facts, () =>
      facts.flatMap(([name, text, target]) => [
        element("dt", {}, name),
        element("dd", {}, target ? targetLink(this.context, target, text) : text),
      ]),
    );
  }
}

const FACE_NAMES: Record<Face, string> = {
  "+x": "East",
  "-x": "West",
  "+y": "Ceiling",
  "-y": "Floor",
  "+z": "North",
  "-z": "South",
};

/** A cell's six faces, where an admin builds and removes walls. */
export class Faces implements Part {
  private readonly rows = FACES.map((face) => ({
    face,
    row: element("div.face", { role: "group", "aria-label": face }),
  }));
  readonly element = section("Faces", ...this.rows.map(({ row }) => row));

  constructor(
    private readonly context: Context,
    private readonly at: Coord,
  ) {}

  update(): void {
    const { context, at } = this;
    // Outside the region in view, a face would only seem to be empty.
    this.element.hidden = !context.link.watches(at);
    for (const { face, row } of this.rows) {
      const hadFocus = row.contains(document.activeElement);
      const structure = context.station.structureAt({ at, face });
      fillOnChange(row, structure ?? "open", () => [
        element("span.unit", {}, `${FACE_NAMES[face]} (${face})`),
        structure ? targetLink(context, structure.target, sentenceCase(structure.type)) : element("span", {}, "Open"),
        context.link.isAdmin && this.action(face, structure?.type),
      ]);
      if (hadFocus && !row.contains(document.activeElement)) (row.lastElementChild as HTMLElement).focus();
    }
  }

  private action(face: Face, type: string | undefined): Child {
    const { context, at } = this;
    const button = (text: string, onclick: () => unknown) => element("button.plain", { type: "button", onclick }, text);
    if (!type) return button("Build wall", () => context.command("spawn", { type: "wall", at, face }));
    return type === "wall" && button("Remove wall", () => context.command("remove", placeTarget({ at, face })));
  }
}
