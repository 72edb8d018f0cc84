// What a target is joined to: a thing's place and networks, and what stands in and around a cell.
import type { Description } from "../net/replies";
import type { Context } from "../ui/context";
import { type Child, element, fillOnChange, singleClickButton } from "../ui/dom";
import { counted, inWords, sentenceCase } from "../ui/format";
import { structureName } from "../world/kinds";
import { type Coord, FACES, type Face, type Place, placeTarget, step } from "../world/places";
import type { Structure } from "../world/station";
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
  const networks = thing ? station.catalogue.networksOf(thing) : [];
  const where = place && (thing || place.face) && [place.at.join(", "), place.face].filter(Boolean).join(" on ");
  return [
    ["Cell", where, where && placeTarget({ at: place.at })],
    ["Room", undefined, place && station.roomAt(place.at)?.target],
    ...networks.map(([port, network]): Fact => [sentenceCase(port), undefined, network]),
    ...Object.entries(description.pins ?? {}).map(([pin, device]): Fact => [pin, undefined, device]),
    ["Filters", thing?.filters && (thing.filters.map(sentenceCase).join(", ") || "Nothing")],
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

/** A cell's six faces, where a builder builds and removes walls. */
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
    this.element.hidden = !FACES.every((face) => context.link.watches(step(at, face)));
    for (const { face, row } of this.rows) {
      const hadFocus = row.contains(document.activeElement);
      const structure = context.station.structureAt({ at, face });
      const seal = sealOf(context, { at, face });
      fillOnChange(row, [structure, seal], () => [
        element("span.unit", {}, `${FACE_NAMES[face]} (${face})`),
        this.contents(structure, seal),
        context.link.rights.may("spawn") && wallButton(context, { at, face }, structure),
      ]);
      if (hadFocus && !row.contains(document.activeElement)) (row.lastElementChild as HTMLElement).focus();
    }
  }

  private contents(structure: Structure | undefined, seal: Seal | undefined): HTMLElement {
    if (seal && !structure?.stopsAir) {
      const text = structure ? `${sentenceCase(structure.type.name)}, sealed by ${seal.by}` : `Sealed by ${seal.by}`;
      return targetLink(this.context, structure?.target ?? seal.target, text);
    }
    if (!structure) return element("span", {}, "Open");
    return targetLink(this.context, structure.target, structureName(structure));
  }
}

interface Seal {
  by: string;
  target: string;
}

/** A solid cell on either side stops air, whatever stands on the face. */
function sealOf({ station }: Context, { at, face }: Place): Seal | undefined {
  const solid = (face ? [step(at, face), at] : [at]).find((side) => station.isSolid(side));
  return (
    solid && {
      by: inWords(station.structureAt({ at: solid })?.type.name ?? "rock"),
      target: placeTarget({ at: solid }),
    }
  );
}

/** The type that Build wall builds. Only this one is removed with no question, as it can be put back. */
export const BUILT_WALL = "wall";

function wallButton(context: Context, place: Place, structure: Structure | undefined): Child {
  const build = () => context.command("spawn", { type: BUILT_WALL, ...place });
  const remove = () => context.command("remove", placeTarget(place));
  if (!structure) return singleClickButton("button.plain", "Build wall", build);
  return structure.type.name === BUILT_WALL && singleClickButton("button.plain", "Remove wall", remove);
}

/** What the inspector shows for a face on which nothing stands, such as a breach that `why` has named. */
export function emptyFace(context: Context, at: Coord, face: Face): Child[] {
  const side = (cell: Coord) => {
    const room = context.station.roomAt(cell)?.target;
    return targetLink(context, placeTarget({ at: cell }), `Cell ${cell.join(", ")}${room ? `, in ${room}` : ""}`);
  };
  const seal = sealOf(context, { at, face });
  const verdict = seal ? `but ${seal.by} seals it` : "so air passes";
  return [
    element("p", {}, `Nothing stands on this face, ${verdict}. It is between:`),
    element("div.chips", {}, side(at), side(step(at, face))),
    context.link.rights.may("spawn") && wallButton(context, { at, face }, undefined),
  ];
}
