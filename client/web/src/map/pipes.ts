// The pipes of one level, each network in a colour of its own.
import type { Catalogue } from "../world/catalogue";
import { type Joint, jointsOf } from "../world/piping";
import { type Coord, distanceBetween, inCells } from "../world/places";
import type { Camera } from "./camera";
import { type Bar, fillBars, type Pen, type Theme } from "./canvas";
import type { Spot } from "./things";

const LEAST_SCALE_FOR_PIPES = 7;
const LEAST_SCALE_FOR_STUBS = 24;
/** In cells. A device further than this from its network's pieces is not shown joined to them. */
const LONGEST_STUB = 1;

/** Opaque, because bars overlap at every joint. */
const faded = (colour: string, theme: Theme): string => `color-mix(in srgb, ${colour} 40%, ${theme.map})`;

const pipeWidthPx = (camera: Camera): number => Math.round(Math.min(6, Math.max(1, camera.scale / 16)));

export class PipeLayer {
  private readonly networks = new Map<string, Joint[]>();

  constructor(
    readonly catalogue: Catalogue,
    readonly level: number,
  ) {
    // A pipe in a floor belongs to both of the levels that the floor divides.
    const isHere = ([low, high]: Joint) => low[1] <= level + 0.5 && high[1] >= level - 0.5;
    for (const pipe of catalogue.pipes) {
      const joints = jointsOf(pipe).filter(isHere);
      if (joints.length > 0) this.networks.set(pipe.target, joints);
    }
  }

  /** A network that is picked is drawn last, over the others, which fade. */
  draw(pen: Pen, camera: Camera, theme: Theme, spots: Spot[], selected: string | undefined): void {
    if (camera.scale < LEAST_SCALE_FOR_PIPES) return;
    const stubs = this.stubs(camera, spots);
    const picked = selected !== undefined && this.networks.has(selected) ? selected : undefined;
    const drawNetwork = (network: string, width: number) => {
      const colour = theme[this.catalogue.colourOf(network) ?? "wall"];
      const bars = [...this.bars(network, camera), ...(stubs.get(network) ?? [])];
      if (width > 1) fillBars(pen, bars, theme.casing, width + 2, width / 2 + 1);
      fillBars(pen, bars, picked && network !== picked ? faded(colour, theme) : colour, width, width / 2);
    };
    for (const network of this.networks.keys()) if (network !== picked) drawNetwork(network, pipeWidthPx(camera));
    if (picked) drawNetwork(picked, pipeWidthPx(camera) + 2);
  }

  /** The network whose pipe is nearest to a point of the screen, within `reachPx` of its edge. */
  networkAt(camera: Camera, x: number, y: number, reachPx: number): string | undefined {
    if (camera.scale < LEAST_SCALE_FOR_PIPES) return undefined;
    const [pointX, , pointZ] = camera.pointAt(x, y);
    const beyond = (position: number, low: number, high: number) => Math.max(0, low - position, position - high);
    let nearest: string | undefined;
    let least = (reachPx + pipeWidthPx(camera) / 2) / camera.scale;
    for (const [network, joints] of this.networks)
      for (const [low, high] of joints) {
        const gap = Math.max(beyond(pointX, low[0], high[0]), beyond(pointZ, low[2], high[2]));
        if (gap <= least) [nearest, least] = [network, gap];
      }
    return nearest;
  }

  private bars(network: string, camera: Camera): Bar[] {
    const [from, to] = camera.visible(camera.scale);
    return (this.networks.get(network) ?? [])
      .filter(([low, high]) => high[0] >= from[0] && low[0] <= to[0] && high[2] >= from[2] && low[2] <= to[2])
      .map(([low, high]) =>
        low[0] === high[0]
          ? { isUpright: true, at: camera.screenX(low[0]), from: camera.screenY(high[2]), to: camera.screenY(low[2]) }
          : { isUpright: false, at: camera.screenY(low[2]), from: camera.screenX(low[0]), to: camera.screenX(high[0]) },
      );
  }

  /** A badge is not drawn exactly where its device is, so an elbow leads to it from the nearest piece of each network. */
  private stubs(camera: Camera, spots: Spot[]): Map<string, Bar[]> {
    const stubs = new Map<string, Bar[]>();
    const span = (a: number, b: number) => ({ from: Math.min(a, b), to: Math.max(a, b) });
    for (const { thing, x, y } of camera.scale < LEAST_SCALE_FOR_STUBS ? [] : spots) {
      const [offsetX, offsetY, offsetZ] = inCells(thing.offset_cm ?? [0, 0, 0]);
      const position: Coord = [thing.at[0] + offsetX, thing.at[1] + offsetY, thing.at[2] + offsetZ];
      for (const [, network] of this.catalogue.networksOf(thing)) {
        const piece = this.nearestPiece(network, position);
        if (!piece) continue;
        const [pieceX, pieceY] = [camera.screenX(piece[0]), camera.screenY(piece[2])];
        const bars = stubs.get(network) ?? [];
        bars.push({ isUpright: false, at: pieceY, ...span(pieceX, x) }, { isUpright: true, at: x, ...span(pieceY, y) });
        stubs.set(network, bars);
      }
    }
    return stubs;
  }

  private nearestPiece(network: string, position: Coord): Coord | undefined {
    let nearest: Coord | undefined;
    let least = LONGEST_STUB;
    for (const [piece] of this.networks.get(network) ?? []) {
      const distance = distanceBetween(piece, position);
      if (distance <= least) [nearest, least] = [piece, distance];
    }
    return nearest;
  }
}
