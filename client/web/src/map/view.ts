// The map: its layers, when they are drawn, and the region that they need from the server.
import type { Flow } from "../ui/context";
import { element } from "../ui/dom";
import {
  type Box,
  boxArea,
  boxesMeet,
  boxHolds,
  type Coord,
  type Face,
  intoWorld,
  placeTarget,
  step,
} from "../world/places";
import type { Station } from "../world/station";
import { troubledMembers } from "../world/troubles";
import { Camera } from "./camera";
import { createPen, type Point, readTheme, startDrawing } from "./canvas";
import { CellLayer } from "./cells";
import { drawHazards } from "./hazards";
import { ALARM_RADIUS, Marks } from "./marks";
import { levelBoxes, openingLevel, stationBox } from "./opening";
import { PipeLayer } from "./pipes";
import { Plan } from "./plan";
import { PRESSURE, Scale, type Shading } from "./shading";
import { drawPower, drawThings, layOut, type Spot } from "./things";

export interface MapListener {
  needsRegion(region: Box): void;
  drawn(): void;
  covered(): Camera["covered"];
}

const REGION_MARGIN_PX = 160;
const REGION_DELAY_MS = 80;
const WALL_REACH_PX = 6;
const MOST_ROUTES_DRAWN = 4;
/** Of the largest route. The inspector lists the smaller ones. */
const LEAST_SHARE_OF_ROUTE = 0.05;

export class MapView {
  readonly camera = new Camera();
  readonly element: HTMLElement;
  scale = new Scale(PRESSURE);
  routes: Flow[] = [];
  /** The cell under the pointer, or the one that the arrow keys have reached. */
  cursor: Coord | undefined;
  selected: string | undefined;
  showsPipes = true;

  private readonly cells = new CellLayer();
  private readonly planPen = createPen();
  private readonly topPen = createPen();
  private theme = readTheme();
  private plan: Plan | undefined;
  private pipes: PipeLayer | undefined;
  private showsPower = false;
  private alarmPoints = new Map<string, Point>();
  private planIsDrawn = false;
  private spots: Spot[] = [];
  private region: Box | undefined;
  private regionTimer: number | undefined;
  private isDrawPending = false;
  private hasWorld = false;
  /** By the shading's title, so that a scale outlasts a look at another. */
  private readonly scales = new Map([[PRESSURE.title, this.scale]]);
  /** Until the user moves the map, it stays fitted as the window changes. */
  private isFitted = true;

  constructor(
    private readonly station: Station,
    private readonly listener: MapListener,
  ) {
    const label = "Floor plan. Arrow keys move the cursor, and Enter inspects.";
    const canvases = [this.cells.pen, this.planPen, this.topPen].map((pen) => pen.canvas);
    this.element = element("div.map", { tabindex: "0", role: "application", "aria-label": label }, ...canvases);
    new ResizeObserver(() => this.resized()).observe(this.element);
  }

  /** Starts afresh, on the level where most is. */
  openWorld(): void {
    this.hasWorld = true;
    this.camera.level = openingLevel(this.station.catalogue);
    this.scales.clear();
    this.shadeBy(this.scale.shading);
    this.isFitted = true;
    this.resized();
  }

  themeChanged(): void {
    this.theme = readTheme();
    this.planIsDrawn = false;
    this.redraw();
  }

  /** False if it was selected already. */
  select(target: string | undefined): boolean {
    if (target === this.selected) return false;
    this.selected = target;
    this.routes = [];
    this.planIsDrawn = false;
    this.redraw();
    return true;
  }

  showPipes(isShown: boolean): void {
    this.showsPipes = isShown;
    this.planIsDrawn = false;
    this.redraw();
  }

  /** Gas and pipes make way for what is wired. */
  showPower(isShown: boolean): void {
    this.showsPower = isShown;
    this.element.classList.toggle("wiring", isShown);
    this.planIsDrawn = false;
    this.redraw();
  }

  shadeBy(shading: Shading): void {
    this.scale = this.scales.get(shading.title) ?? new Scale(shading);
    this.scales.set(shading.title, this.scale);
    this.redraw();
  }

  refitScale(): void {
    this.scales.delete(this.scale.shading.title);
    this.shadeBy(this.scale.shading);
  }

  move(change: (camera: Camera) => void): void {
    change(this.camera);
    this.isFitted = false;
    this.cameraMoved();
  }

  fit(): void {
    this.camera.fit(stationBox(this.station.catalogue, this.camera.level));
    this.isFitted = true;
    this.cameraMoved();
  }

  /** Stays over the same place, unless all that the level holds is elsewhere. */
  chooseLevel(level: number): void {
    this.setLevel(intoWorld(level));
    const boxes = levelBoxes(this.station.catalogue.levels.get(level));
    const inSight = this.camera.inSight();
    const isInSight = ([low, high]: Box) =>
      boxesMeet(inSight, [
        [low[0], level, low[2]],
        [high[0], level, high[2]],
      ]);
    if (boxes.length > 0 && !boxes.some(isInSight)) this.fit();
  }

  private setLevel(level: number): void {
    this.cursor &&= [this.cursor[0], level, this.cursor[2]];
    this.move((camera) => {
      camera.level = level;
    });
  }

  /** Brings a target into view, moving no more than it takes. */
  reveal(target: string): void {
    const { camera, station } = this;
    const box = station.catalogue.boxOf(target);
    if (!box) return;
    const [low, high] = box;
    const troubled = troubledMembers(station, target).map(({ at }) => at);
    const levels = (troubled.length > 0 ? troubled : station.catalogue.cellsOf(target)).map((at) => at[1]);
    const isHere =
      levels.length > 0 ? levels.includes(camera.level) : low[1] <= camera.level && camera.level <= high[1];
    if (!isHere) this.setLevel(levels[0] ?? low[1]);
    const flat: Box = [
      [low[0], camera.level, low[2]],
      [high[0], camera.level, high[2]],
    ];
    const isSpeck = camera.scale < 20 && Math.sqrt(boxArea(box)) * camera.scale < 60;
    if (isSpeck || !boxHolds(camera.inSight(), flat)) this.move(() => camera.fit(box, Math.max(camera.scale, 36)));
  }

  cellAt(x: number, y: number): Coord {
    const [cellX, level, cellZ] = this.camera.pointAt(x, y);
    return [Math.round(cellX), level, Math.round(cellZ)];
  }

  /** What is drawn at a point of the screen, or within `reachPx` of it: an alarm's target, a thing, a wall or a pipe. */
  objectAt(x: number, y: number, reachPx = 1): string | undefined {
    for (const [target, [markX, markY]] of this.alarmPoints)
      if (Math.hypot(markX - x, markY - y) <= ALARM_RADIUS) return target;
    const gap = (spot: Spot) => Math.max(Math.abs(spot.x - x), Math.abs(spot.y - y)) - spot.radius;
    const [spot] = this.spots.filter((it) => gap(it) <= reachPx).sort((a, b) => gap(a) - gap(b));
    return spot?.thing.target ?? this.shownPipes()?.networkAt(this.camera, x, y, reachPx) ?? this.wallAt(x, y);
  }

  private wallAt(x: number, y: number): string | undefined {
    const [point, at] = [this.camera.pointAt(x, y), this.cellAt(x, y)];
    const [offX, offZ] = [point[0] - at[0], point[2] - at[2]];
    const [offset, axis] = Math.abs(offX) > Math.abs(offZ) ? [offX, "x" as const] : [offZ, "z" as const];
    if (0.5 - Math.abs(offset) > Math.min(0.2, WALL_REACH_PX / this.camera.scale)) return undefined;
    const face: Face = `${offset > 0 ? "+" : "-"}${axis}`;
    return this.station.structureAt({ at, face })?.target;
  }

  /** A click picks a room, and then a cell of the room that is picked. */
  spaceAt(at: Coord): string {
    const room = this.station.roomAt(at);
    const selectedCell = this.selected?.startsWith("cell/") ? this.station.catalogue.placeOf(this.selected) : undefined;
    const pickedRoom = selectedCell ? this.station.roomAt(selectedCell.at)?.target : this.selected;
    return room && room.target !== pickedRoom ? room.target : placeTarget({ at });
  }

  redraw(): void {
    if (this.isDrawPending) return;
    this.isDrawPending = true;
    requestAnimationFrame(() => {
      this.isDrawPending = false;
      if (this.hasWorld) this.draw();
      this.listener.drawn();
    });
  }

  private resized(): void {
    Object.assign(this.camera, { width: this.element.clientWidth || 1, height: this.element.clientHeight || 1 });
    this.camera.covered = this.listener.covered();
    if (this.isFitted) this.fit();
    else this.cameraMoved();
  }

  private cameraMoved(): void {
    this.planIsDrawn = false;
    this.redraw();
    if (!this.hasWorld) return;
    // Each change of region costs a snapshot, so a drag asks now and then, not at each step.
    if (this.region) this.regionTimer ??= setTimeout(() => this.updateRegion(), REGION_DELAY_MS);
    else this.updateRegion();
  }

  private updateRegion(): void {
    this.regionTimer = undefined;
    // What is above and below a cell says whether its floor and ceiling are sealed.
    const withFloors = ([low, high]: Box): Box => [step(low, "-y"), step(high, "+y")];
    const [needed, wanted] = [this.camera.visible(), this.camera.visible(REGION_MARGIN_PX + this.camera.scale)];
    if (this.region && boxHolds(this.region, withFloors(needed)) && boxArea(this.region) < 4 * boxArea(wanted)) return;
    // The server rounds out to whole blocks. Knowing that saves a snapshot on most changes of level.
    const [low, high] = withFloors(wanted);
    this.region = [
      [low[0] & ~3, low[1] & ~3, low[2] & ~3],
      [high[0] | 3, high[1] | 3, high[2] | 3],
    ];
    const corner = ([x, y, z]: Coord): Coord => [intoWorld(x), intoWorld(y), intoWorld(z)];
    this.listener.needsRegion([corner(this.region[0]), corner(this.region[1])]);
  }

  private shownPipes(): PipeLayer | undefined {
    if (!this.showsPipes || this.showsPower) return undefined;
    const { catalogue } = this.station;
    if (this.pipes?.catalogue !== catalogue || this.pipes.level !== this.camera.level) {
      this.pipes = new PipeLayer(catalogue, this.camera.level);
      this.planIsDrawn = false;
    }
    return this.pipes;
  }

  private draw(): void {
    const { station, camera, theme, topPen, selected } = this;
    this.cells.draw(station.replica, camera, this.scale, theme);

    if (!this.plan?.isCurrent(camera.level)) {
      this.plan = new Plan(station, camera.level);
      this.planIsDrawn = false;
    }
    this.spots = layOut(station, camera).filter(({ type }) => !this.showsPower || type.isWired);
    const pipes = this.shownPipes();
    if (!this.planIsDrawn) {
      this.plan.draw(this.planPen, camera, theme, selected);
      pipes?.draw(this.planPen, camera, theme, this.spots, selected);
    }
    this.planIsDrawn = true;

    startDrawing(topPen, camera);
    drawHazards(topPen, station.replica.hazards.onLevel(camera.level), camera, theme);
    const marks = new Marks(topPen, station, camera, theme, this.spots);
    if (this.showsPower) drawPower(topPen, this.spots, station, theme);
    else drawThings(topPen, this.spots, station, camera, theme);
    this.alarmPoints = marks.alarms(this.plan);
    if (this.cursor) marks.cursor(this.cursor);
    if (selected) {
      marks.selection(selected);
      const least = Math.abs(this.routes[0]?.gain ?? 0) * LEAST_SHARE_OF_ROUTE;
      for (const route of this.routes.slice(0, MOST_ROUTES_DRAWN))
        if (Math.abs(route.gain) >= least) marks.route(selected, route);
    }
    marks.roomNames(this.plan, this.scale.shading, selected);
  }
}
