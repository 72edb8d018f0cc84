// The terms of a frame's hash, as docs/protocol.md defines them. Results are signed 32-bit numbers.

export function mix(value: number): number {
  let hash = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

export const fold = (hash: number, word: number): number => mix(mix((hash + 0x9e3779b9) | 0) ^ word);

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

export function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (const byte of bytes) crc = (crc >>> 8) ^ (CRC_TABLE[(crc ^ byte) & 255] ?? 0);
  return ~crc;
}

const encoder = new TextEncoder();
const nameCrcs = new Map<string, number>();
const MOST_CACHED_NAMES = 1 << 18;

function nameCrc(name: string): number {
  let crc = nameCrcs.get(name);
  if (crc === undefined) {
    if (nameCrcs.size >= MOST_CACHED_NAMES) nameCrcs.clear();
    crc = crc32(encoder.encode(name));
    nameCrcs.set(name, crc);
  }
  return crc;
}

export const entryTerm = (name: string): number => fold(nameCrc(name), 0);
export const indexTerm = (name: string, bytes: Uint8Array): number => fold(fold(nameCrc(name), 1), crc32(bytes));

const double = new DataView(new ArrayBuffer(8));

export function fieldTerm(name: string, field: string, value: number): number {
  if (Number.isNaN(value)) double.setBigUint64(0, 0x7ff8_0000_0000_0000n);
  else double.setFloat64(0, value);
  return fold(fold(fold(nameCrc(name), nameCrc(field)), double.getInt32(4)), double.getInt32(0));
}
