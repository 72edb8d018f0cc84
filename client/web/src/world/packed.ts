// Reads the numbers, bitmaps and runs that a frame's `blocks` is made of.

export class PackedReader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw new Error("A frame's blocks are cut short.");
    return byte;
  }

  unsigned(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.byte();
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  signed(): number {
    const value = this.unsigned();
    return (value >>> 1) ^ -(value & 1);
  }

  /** Writes 0 or 1 to each of the first `count` numbers. */
  bitmap(numbers: Int32Array, count: number): void {
    let byte = 0;
    for (let index = 0; index < count; index++) {
      if ((index & 7) === 0) byte = this.byte();
      numbers[index] = (byte >> (index & 7)) & 1;
    }
  }

  run(numbers: Int32Array, count: number): void {
    const head = this.byte();
    const width = head & 31;
    const mask = ~(-1 << width);
    const isSparse = (head & 32) !== 0;
    if (isSparse) this.bitmap(numbers, count);
    const least = this.signed();
    if (width === 0 && !isSparse) {
      numbers.fill(least, 0, count);
      return;
    }

    let spare = 0; // the bits of the last byte that are not yet used
    let spareCount = 0;
    for (let index = 0; index < count; index++) {
      if (isSparse && numbers[index] === 0) continue;
      let bits = spare;
      let held = spareCount;
      if (held >= width) spare >>= width;
      while (held < width) {
        const byte = this.byte();
        bits |= byte << held;
        spare = byte >> Math.min(8, width - held);
        held += 8;
      }
      spareCount = held - width;
      numbers[index] = least + (bits & mask);
    }
  }
}
