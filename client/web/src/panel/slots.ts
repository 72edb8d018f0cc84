// What a device's slots hold. Each leads to its own fields.
import type { Inspection } from "../net/replies";
import type { Context } from "../ui/context";
import { element, fillOnChange } from "../ui/dom";
import { counted, formatNumber, prefabInWords, sentenceCase } from "../ui/format";
import { section, targetLink } from "./rows";

/** Each costs a request at every refresh. */
const MOST_MEASURED = 8;
/** A vending machine has a hundred, so past this many the empty ones are only counted. */
const MOST_LISTED_IF_EMPTY = 6;

export const itemName = (prefab: string): string => sentenceCase(prefabInWords(prefab));

function measure({ Charge, ChargeRatio, Quantity, MaxQuantity }: Inspection): string {
  if (Charge && typeof ChargeRatio === "number") return `${Math.floor(ChargeRatio * 100)}% charged`;
  if (typeof Quantity !== "number" || typeof MaxQuantity !== "number") return "";
  return MaxQuantity > 1 ? `${formatNumber(Quantity)} of ${formatNumber(MaxQuantity)}` : "";
}

export class Slots {
  private readonly list = element("dl.slots");
  readonly element = section("Slots", this.list);

  constructor(
    private readonly context: Context,
    private readonly holder: string,
  ) {
    this.element.hidden = true;
  }

  async show(items: (string | null)[]): Promise<void> {
    const slots = items.map((item, number) => ({ item, number, target: `${this.holder}/slot/${number}` }));
    const filled = slots.filter(({ item }) => item);
    const asked = filled.slice(0, MOST_MEASURED);
    const replies = await Promise.all(asked.map(({ target }) => this.context.link.call<Inspection>("inspect", target)));
    const measures = replies.map(measure);
    const listed = slots.length > MOST_LISTED_IF_EMPTY ? filled : slots;
    const restCount = slots.length - listed.length;
    this.element.hidden = slots.length === 0;
    fillOnChange(this.list, [items, measures], () => [
      ...listed.flatMap((slot) => [
        element("dt", {}, String(slot.number)),
        element(
          "dd.spread",
          {},
          slot.item ? targetLink(this.context, slot.target, itemName(slot.item)) : "Empty",
          element("span.unit", {}, measures[asked.indexOf(slot)]),
        ),
      ]),
      restCount > 0 && element("dd.rest", {}, counted(restCount, "empty slot")),
    ]);
  }
}
