import { Decoder } from "@msgpack/msgpack";

// `__proto__` is a legal name for a room, but the decoder refuses it as a key. It travels under one that no name can be.
const AWKWARD_NAME = "__proto__";
const AWKWARD_KEY = " proto ";

export const nameOfKey = (key: string): string => (key === AWKWARD_KEY ? AWKWARD_NAME : key);

export function createDecoder(): Decoder {
  // Keys are names and fields, which are ASCII.
  const decode = (bytes: Uint8Array, start: number, length: number): string => {
    let key = "";
    for (let at = start; at < start + length; at++) key += String.fromCharCode(bytes[at] ?? 0);
    return key === AWKWARD_NAME ? AWKWARD_KEY : key;
  };
  return new Decoder({ keyDecoder: { canBeCached: () => true, decode } });
}
