// A script's file, read as atmosctl reads it, so that HASH("…") of the same file is the same number.

// One well-formed sequence of UTF-8 beyond ASCII, in a text that has a character for each byte.
const UTF8_SEQUENCE =
  /[\xC2-\xDF][\x80-\xBF]|(?:\xE0[\xA0-\xBF]|[\xE1-\xEC\xEE\xEF][\x80-\xBF]|\xED[\x80-\x9F])[\x80-\xBF]|(?:\xF0[\x90-\xBF]|[\xF1-\xF3][\x80-\xBF]|\xF4[\x80-\x8F])[\x80-\xBF]{2}/g;

/** The server's limit. */
const MOST_BYTES = 64 * 1024;

const bytesOf = (text: string): Uint8Array => Uint8Array.from(text, (character) => character.charCodeAt(0));

/** Bytes that are not UTF-8 are Latin-1. A TextDecoder cannot do that: its "latin1" is Windows-1252. */
export async function readScript(file: Blob): Promise<string> {
  if (file.size > MOST_BYTES) throw new Error("That file is too large to be a script.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes.includes(0)) throw new Error("That file holds NUL bytes, as UTF-16 does. Save the script as UTF-8.");
  return Array.from(bytes, (byte) => String.fromCharCode(byte))
    .join("")
    .replace(UTF8_SEQUENCE, (sequence) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytesOf(sequence)))
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n");
}
