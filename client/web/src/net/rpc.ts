// msgpack-rpc over one WebSocket, from its opening to its close.
import { encode } from "@msgpack/msgpack";
import { createDecoder } from "./decoder";

type Message = [1, number, { code: string; message: string } | null, unknown] | [2, string, unknown[]];

export class RpcError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export const disconnected = () => new RpcError("disconnected", "There is no connection to the server.");
export const failedWith = (error: unknown, code: string): boolean => error instanceof RpcError && error.code === code;

/** A link that dies without a word is given up when a request has waited this long and nothing at all has come. */
const SILENCE_MS = 10_000;

export class Rpc {
  /** Resolves when the connection has ended, for whatever reason. It rejects if the server's bytes made no sense. */
  readonly ended: Promise<void>;
  readonly opened: Promise<void>;
  private readonly socket: WebSocket;
  private readonly waiting = new Map<number, { resolve(result: unknown): void; reject(error: RpcError): void }>();
  private incoming: ReadableStreamDefaultController<Uint8Array> | undefined;
  private lastId = 0;
  private silence: number | undefined;

  constructor(url: URL, notified: (method: string, argument: unknown) => void) {
    this.socket = new WebSocket(url);
    this.socket.binaryType = "arraybuffer";
    const bytes = new ReadableStream<Uint8Array>({
      start: (controller) => {
        this.incoming = controller;
      },
    });
    this.socket.onmessage = (event: MessageEvent<ArrayBuffer>) => {
      this.incoming?.enqueue(new Uint8Array(event.data));
      this.restartSilence();
    };
    this.socket.onclose = () => this.close();
    this.opened = new Promise((resolve) => this.socket.addEventListener("open", () => resolve()));
    this.ended = this.read(bytes, notified);
    this.restartSilence();
  }

  call<Result>(method: string, ...parameters: unknown[]): Promise<Result> {
    if (this.socket.readyState !== WebSocket.OPEN) return Promise.reject(disconnected());
    const id = ++this.lastId;
    this.socket.send(encode([0, id, method, parameters]));
    if (this.waiting.size === 0) this.restartSilence();
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  close(): void {
    clearTimeout(this.silence);
    this.socket.close();
    this.incoming?.close();
    this.incoming = undefined;
  }

  private restartSilence(): void {
    clearTimeout(this.silence);
    this.silence = setTimeout(() => {
      if (this.waiting.size > 0 || this.socket.readyState === WebSocket.CONNECTING) this.close();
    }, SILENCE_MS);
  }

  private async read(bytes: ReadableStream<Uint8Array>, notified: (method: string, argument: unknown) => void) {
    try {
      for await (const decoded of createDecoder().decodeStream(chunksOf(bytes))) {
        const message = decoded as Message;
        if (message[0] === 2) {
          notified(message[1], message[2][0]);
          continue;
        }
        const [, id, error, result] = message;
        if (error) this.waiting.get(id)?.reject(new RpcError(error.code, error.message));
        else this.waiting.get(id)?.resolve(result);
        this.waiting.delete(id);
      }
    } finally {
      this.close();
      for (const call of this.waiting.values()) call.reject(disconnected());
    }
  }
}

// Safari's streams cannot be iterated.
async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) yield chunk.value;
}
