// Something for each block of 4 x 4 x 4 cells, arranged so that the blocks of one level can be listed.

const layerKey = (x: number, z: number): number => x * 2 ** 21 + z;

/** Coordinates are in blocks, not cells. */
export class BlockMap<Item> {
  private readonly layers = new Map<number, Map<number, Item>>();

  get(x: number, y: number, z: number): Item | undefined {
    return this.layers.get(y)?.get(layerKey(x, z));
  }

  layer(y: number): Iterable<Item> {
    return this.layers.get(y)?.values() ?? [];
  }

  set(x: number, y: number, z: number, item: Item): void {
    const layer = this.layers.get(y) ?? new Map<number, Item>();
    this.layers.set(y, layer.set(layerKey(x, z), item));
  }

  delete(x: number, y: number, z: number): void {
    const layer = this.layers.get(y);
    layer?.delete(layerKey(x, z));
    if (layer?.size === 0) this.layers.delete(y);
  }
}
