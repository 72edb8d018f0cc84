// Colour scales whose lightness rises steadily, so that they read the same with any colour blindness. The stops are
// sampled from viridis, plasma (Smith and van der Walt, CC0) and cividis (Nuñez, Anderton and Renslow, CC0).

export const PALETTE_STEPS = 256;

export interface Palette {
  gradient: string;
  /** Opaque pixels, as ImageData holds them when read four bytes at a time. */
  pixels: Uint32Array;
}

function palette(...stops: string[]): Palette {
  const channel = (stop: number, index: number) =>
    Number.parseInt(stops[stop]?.slice(1 + 2 * index, 3 + 2 * index) ?? "0", 16);
  const bytes = Uint8ClampedArray.from({ length: PALETTE_STEPS * 4 }, (_, byte) => {
    if (byte % 4 === 3) return 255;
    const along = ((byte >> 2) / (PALETTE_STEPS - 1)) * (stops.length - 1);
    const stop = Math.floor(along);
    return channel(stop, byte % 4) * (1 - (along - stop)) + channel(stop + 1, byte % 4) * (along - stop);
  });
  return { gradient: `linear-gradient(to right, ${stops})`, pixels: new Uint32Array(bytes.buffer) };
}

export const VIRIDIS = palette("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#fde725");
export const PLASMA = palette("#0d0887", "#5302a3", "#8b0aa5", "#b83289", "#db5c68", "#f48849", "#febd2a", "#f0f921");
export const CIVIDIS = palette("#00224e", "#213b6e", "#4c556c", "#6c6e72", "#8e8978", "#b1a570", "#d9c55c", "#fee838");
