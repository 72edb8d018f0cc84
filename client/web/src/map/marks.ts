// What is written and marked on top of the map: rooms' names, alarms, the selection and `why`'s routes.
import type { Flow } from "../ui/context";
import { titleOf } from "../world/kinds";
import { hasPath } from "../world/piping";
import { type Coord, cellOf, centreOf, isOnLevel, type Place, step } from "../world/places";
import { type Station, TREND_ARROWS, type Trend } from "../world/station";
import { troubledMembers } from "../world/troubles";
import type { Camera } from "./camera";
import { type Pen, type Point, stamp, strokeCased, strokeIcon, type Theme } from "./canvas";
import type { Plan } from "./plan";
import { formatShade, type Shading } from "./shading";
import { LEAST_RADIUS_FOR_ICON, type Spot } from "./things";

interface Plate {
  x: number;
  y: number;
  halfWidth: number;
  halfHeight: number;
}

const LEAST_RING_RADIUS = 7;
const MOST_TAGGED_ENDS = 24;
const TRIANGLE_PX = 16;
export const ALARM_RADIUS = 11;

export class Marks {
  private readonly spots: Map<string, Spot>;
  private readonly taken: Plate[];

  constructor(
    private readonly pen: Pen,
    private readonly station: Station,
    private readonly camera: Camera,
    private readonly theme: Theme,
    spots: Spot[],
  ) {
    this.spots = new Map(spots.map((spot) => [spot.thing.target, spot]));
    this.taken = spots
      .filter(({ radius }) => radius >= LEAST_RADIUS_FOR_ICON)
      .map(({ x, y, radius }) => ({ x, y, halfWidth: radius, halfHeight: radius }));
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
  }

  roomNames(plan: Plan, shading: Shading, selected: string | undefined): void {
    const badges: Record<Trend, Point[]> = { falling: [], rising: [] };
    for (const room of plan.rooms) {
      // A small room gets its name alone, and one that its name would hide gets none.
      const widthPx = (room.to[0] - room.from[0] + 1) * this.camera.scale;
      const isSelected = room.target === selected;
      const fitsName = widthPx >= room.target.length * 6.5 + 10 || isSelected;
      const trend = this.station.pressureTrend(room.target);
      if (!fitsName && !trend) continue;
      const cells = plan.labelPlaces(room);
      const mark = () => trend && cells[0] && badges[trend].push(this.point(cells[0]));
      if (!fitsName) {
        mark();
        continue;
      }
      const reading = formatShade(shading, shading.ofRoom(this.station.fields(room.target)));
      const places = cells.map((at) => this.point(at));
      const hasSpace = (widthPx >= 96 && this.camera.scale >= 20) || this.camera.scale >= 44;
      // A room that is full of devices has its name beside it, but never in another room.
      const beside = places
        .slice(0, 1)
        .flatMap((place) => around(place, this.camera.scale / 2))
        .filter(([x, y]) => (this.station.roomAt(cellOf(this.camera.pointAt(x, y))) ?? room) === room);
      const title = trend ? `${TREND_ARROWS[trend]} ${room.target}` : room.target;
      const detail = hasSpace || isSelected ? reading : undefined;
      if (!this.tag([...places, ...beside], this.trendColour(trend), title, detail)) mark();
    }
    for (const trend of ["falling", "rising"] as const) this.trendBadges(badges[trend], trend);
  }

  /** Rings a thing, a cell or a face, or each member of a network. */
  selection(target: string): void {
    const { catalogue } = this.station;
    const entry = catalogue.entries.get(target);
    if (catalogue.placeOf(target)) {
      this.ring(target, this.theme.accent, true);
    } else {
      const members = catalogue.members(target).map((thing) => thing.target);
      if (entry?.kind === "pipe" && !hasPath(entry)) this.join(members);
      for (const member of members) this.ring(member, this.theme.accent, members.length <= MOST_TAGGED_ENDS);
    }
  }

  /** Marks each target on this level that has an alarm. Returns where, as the marks can be clicked. */
  alarms(plan: Plan): Map<string, Point> {
    const { pen, theme } = this;
    const marked = new Map<string, Point>();
    for (const target of new Set(this.station.alarms.map((alarm) => alarm.target))) {
      const point = this.alarmPoint(target, plan);
      if (!point) continue;
      marked.set(target, point);
      this.taken.push({ x: point[0], y: point[1], halfWidth: ALARM_RADIUS, halfHeight: ALARM_RADIUS });
    }
    stamp(pen, [...marked.values()], 2 * ALARM_RADIUS + 2, (picture) => {
      const centre = ALARM_RADIUS + 1;
      Object.assign(picture, { fillStyle: theme.danger, strokeStyle: theme.panel, lineWidth: 2 });
      picture.arc(centre, centre, ALARM_RADIUS, 0, 2 * Math.PI);
      picture.fill();
      picture.stroke();
      strokeIcon(picture, "warning", centre, centre - 0.5, ALARM_RADIUS - 1, theme.panel);
    });
    return marked;
  }

  cursor(at: Coord): void {
    const { pen, camera } = this;
    const [x, y] = this.point(at);
    const path = new Path2D();
    const side = Math.max(6, camera.scale);
    path.rect(x - side / 2, y - side / 2, side, side);
    strokeCased(pen, path, this.theme.text, 1.5, this.theme.casing, 1);
  }

  /** An arrow through each step of a route, the way that the gas or the heat goes. */
  route(room: string, route: Flow): void {
    const { catalogue } = this.station;
    const stops = route.via.filter((target) => catalogue.placeOf(target));
    const points: Point[] = [];
    for (const target of stops) points.push(...this.crossing(target, room, points.at(-1)));
    const end = points.at(-1);
    if (!end) return;

    const flow = route.gain < 0 ? points : points.toReversed();
    const path = new Path2D();
    for (const [index, to] of flow.entries()) {
      const from = flow[index - 1];
      if (from) addArrow(path, from, to);
    }
    this.pen.lineCap = "round";
    strokeCased(this.pen, path, this.theme.route, 2.5, this.theme.casing, 1.5);
    this.pen.lineCap = "butt";
    for (const target of stops) this.ring(target, this.theme.route, true);
    const other = catalogue.entries.get(route.to);
    const heading = `${route.gain < 0 ? "to" : "from"} ${other ? titleOf(other) : route.to}`;
    this.tag(
      [22, 50, 80].flatMap((gap) => around(end, gap)),
      this.theme.route,
      heading,
      route.amount,
    );
  }

  /** Beside what it is about, so as not to hide that. A network's is where its trouble is, if that is known. */
  private alarmPoint(target: string, plan: Plan): Point | undefined {
    const { station, camera } = this;
    const { catalogue } = station;
    const entry = catalogue.entries.get(target);
    const beside = ([x, y]: Point, gap: number): Point => [x + gap, y - gap];
    if (entry?.kind === "room") {
      const [middle] = plan.labelPlaces(entry);
      return middle && [camera.screenX(middle[0]), camera.screenY(middle[2]) - (camera.scale < 20 ? 22 : 30)];
    }
    const isHere = (place: Place) => isOnLevel(place, camera.level);
    const troubled = troubledMembers(station, target);
    const subject = (troubled.length > 0 ? troubled : catalogue.members(target)).find(isHere)?.target ?? target;
    const pieces = troubled.length > 0 ? [] : catalogue.piecesOf(target).map((at) => ({ at }));
    const place = catalogue.placeOf(subject) ?? pieces.find(isHere);
    if (!place || !isHere(place)) return undefined;
    return beside(this.pointOf(subject, place), (this.spots.get(subject)?.radius ?? 0) + 4);
  }

  private trendColour(trend: Trend | undefined): string {
    return trend === "falling" ? this.theme.danger : trend ? this.theme.accent : this.theme.text;
  }

  /** For rooms with no space for their names. Each stands at the corner of a cell, where it hides least. */
  private trendBadges(cells: Point[], trend: Trend): void {
    const { pen, camera } = this;
    const corners = cells.map(([x, y]): Point => [x + camera.scale / 2, y - camera.scale / 2]);
    stamp(pen, corners, TRIANGLE_PX, (picture) => {
      const colours = { fillStyle: this.trendColour(trend), strokeStyle: this.theme.panel };
      Object.assign(picture, colours, { lineWidth: 3, lineJoin: "round" });
      picture.stroke(TRIANGLES[trend]);
      picture.fill(TRIANGLES[trend]);
    });
  }

  private point([x, , z]: Coord): Point {
    return [this.camera.screenX(x), this.camera.screenY(z)];
  }

  private pointOf(target: string, place: Place): Point {
    const spot = this.spots.get(target);
    return spot ? [spot.x, spot.y] : this.point(centreOf(place));
  }

  /** A device is one point. A face is two, one on each side, starting from the side that the route comes from. */
  private crossing(target: string, room: string, previous: Point | undefined): Point[] {
    const place = this.station.catalogue.placeOf(target);
    if (!place) return [];
    const { at, face } = place;
    if (!face || face[1] === "y") return [this.pointOf(target, place)];
    const reach = Math.max(0.7, 24 / this.camera.scale);
    const [near, far] = [this.point(step(at, face, 0.5 - reach)), this.point(step(at, face, 0.5 + reach))];
    const startsHere = previous
      ? distance(previous, near) <= distance(previous, far)
      : this.station.roomAt(step(at, face))?.target !== room;
    return startsHere ? [near, far] : [far, near];
  }

  /** What is on another level is dashed, and says which. */
  private ring(target: string, colour: string, saysLevel: boolean): void {
    const { pen, camera } = this;
    const place = this.station.catalogue.placeOf(target);
    if (!place) return;
    const [x, y] = this.pointOf(target, place);
    const spot = this.spots.get(target);
    const half = Math.max(LEAST_RING_RADIUS, spot && !place.face ? spot.radius + 3 : camera.scale / 2);
    const thin = Math.max(LEAST_RING_RADIUS, half * 0.35);
    const [halfX, halfY] = [place.face?.[1] === "x" ? thin : half, place.face?.[1] === "z" ? thin : half];
    const path = new Path2D();
    path.roundRect(x - halfX, y - halfY, 2 * halfX, 2 * halfY, 6);

    this.taken.push({ x, y, halfWidth: halfX, halfHeight: halfY });

    const isHere = isOnLevel(place, camera.level);
    pen.setLineDash(isHere ? [] : [4, 4]);
    strokeCased(pen, path, colour, 2.5, this.theme.casing, 1);
    pen.setLineDash([]);
    if (!isHere && saysLevel) this.tag(around([x, y], halfY - 6).reverse(), colour, `level ${place.at[1]}`);
  }

  /** For a network with no path in the world: the shortest tree that reaches all of its ends. */
  private join(targets: string[]): void {
    const points = targets.slice(0, 300).flatMap((target) => {
      const place = this.station.catalogue.placeOf(target);
      return place ? [this.pointOf(target, place)] : [];
    });
    const [first, ...others] = points;
    if (!first) return;
    const path = new Path2D();
    let waiting = others.map((point) => ({ point, nearest: first, gap: distance(point, first) }));
    while (waiting.length > 0) {
      const next = waiting.reduce((a, b) => (b.gap < a.gap ? b : a));
      addLine(path, next.nearest, next.point);
      waiting = waiting.filter((other) => other !== next);
      for (const other of waiting) {
        const gap = distance(other.point, next.point);
        if (gap < other.gap) Object.assign(other, { nearest: next.point, gap });
      }
    }
    this.pen.setLineDash([6, 5]);
    strokeCased(this.pen, path, this.theme.accent, 2, this.theme.casing, 1);
    this.pen.setLineDash([]);
  }

  /** One or two lines on a plate, at the first of `places` where it hides nothing. False if there is no such place. */
  private tag(places: Point[], colour: string, title: string, detail?: string): boolean {
    const { pen, theme, camera } = this;
    const inView = places.filter(([x, y]) => x > 0 && y > 0 && x < camera.width && y < camera.height);
    if (inView.length === 0) return false;
    pen.font = `600 12px ${theme.sans}`;
    const width = Math.max(pen.measureText(title).width, (detail?.length ?? 0) * 6.3) + 12;
    const height = detail ? 34 : 20;
    const clearOfEdges = (x: number) => Math.max(width / 2 + 2, Math.min(camera.width - width / 2 - 2, x));
    const plate = inView
      .map(([x, y]): Plate => ({ x: clearOfEdges(x), y, halfWidth: width / 2, halfHeight: height / 2 }))
      .find((candidate) => !this.taken.some((other) => overlap(candidate, other)));
    if (!plate) return false;
    this.taken.push(plate);
    const [x, top] = [plate.x, plate.y - height / 2];

    pen.beginPath();
    pen.roundRect(x - width / 2, top, width, height, 6);
    pen.fillStyle = theme.panel;
    pen.globalAlpha = 0.88;
    pen.fill();
    pen.globalAlpha = 1;
    pen.fillStyle = colour;
    pen.fillText(title, x, top + 11);
    if (!detail) return true;
    pen.font = `11px ${theme.sans}`;
    pen.fillStyle = theme.text;
    pen.fillText(detail, x, top + 25);
    return true;
  }
}

const TRIANGLES = { falling: new Path2D("M2 4h12L8 14z"), rising: new Path2D("M2 12h12L8 2z") };

const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);

const overlap = (a: Plate, b: Plate): boolean =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

/** Places for a tag that stands `gap` pixels clear of a point. */
const around = ([x, y]: Point, gap: number): Point[] => [
  [x, y - gap - 21],
  [x + gap + 52, y],
  [x - gap - 52, y],
  [x, y + gap + 21],
];

/** Stops short of both ends, where rings are. Returns where it ends, if it has any length. */
function addLine(path: Path2D, from: Point, to: Point, clearance = 18): Point | undefined {
  const length = distance(from, to);
  if (length < 4) return undefined;
  const part = length > 4 * clearance ? clearance / length : 0;
  const along = (share: number): Point => [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
  path.moveTo(...along(part));
  path.lineTo(...along(1 - part));
  return along(1 - part);
}

function addArrow(path: Path2D, from: Point, to: Point): void {
  const tip = addLine(path, from, to);
  if (!tip) return;
  const heading = Math.atan2(to[1] - from[1], to[0] - from[0]);
  for (const turn of [-0.55, 0.55]) {
    path.moveTo(tip[0] - 11 * Math.cos(heading + turn), tip[1] - 11 * Math.sin(heading + turn));
    path.lineTo(...tip);
  }
}
