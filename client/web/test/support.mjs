// A real atmosd on free ports, a plain TCP client of it, and a browser from PATH.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { decodeMultiStream, encode } from "@msgpack/msgpack";
import { build } from "esbuild";
import { chromium, firefox } from "playwright-core";

export const BUILD_DIR = process.env.ATMOS_BUILD_DIR ?? resolve(import.meta.dirname, "../../../build");

const scratch = mkdtempSync(join(tmpdir(), "atmosd-viewer-"));
const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill("SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

export function writeScratch(name, contents) {
  const path = join(mkdtempSync(join(scratch, "file-")), name);
  writeFileSync(path, contents);
  return path;
}

/** All that these modules of the viewer export. */
export async function importSources(...names) {
  const contents = names.map((name) => `export * from "../src/${name}";`).join("");
  const stdin = { contents, resolveDir: import.meta.dirname };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
  return import(pathToFileURL(writeScratch("sources.mjs", outputFiles[0].contents)));
}

export class Server {
  state = mkdtempSync(join(scratch, "state-"));
  listen = "127.0.0.1:0";
  http = "127.0.0.1:0";

  /** `world` is an object, the path of a file, or undefined for the demo. */
  static async start(world, ...options) {
    const server = new Server();
    const file = typeof world === "object" ? writeScratch("world.json", JSON.stringify(world)) : world;
    server.options = file ? [file, ...options] : options;
    await server.start();
    return server;
  }

  /** After the first time, on the same ports and with the same stored world. */
  async start(...more) {
    const { listen, http, state } = this;
    const options = ["serve", "--json", "--listen", listen, "--http", http, "--state", state, ...this.options, ...more];
    this.child = spawn(join(BUILD_DIR, "bin/atmosd"), options, { env: { ...process.env, XDG_STATE_HOME: scratch } });
    children.add(this.child);
    this.closed = once(this.child, "close");
    this.log ??= "";
    this.child.stderr.on("data", (text) => {
      this.log += text;
    });
    const [line] = await Promise.race([once(createInterface(this.child.stdout), "line"), this.closed]);
    if (typeof line !== "string") throw new Error(`atmosd did not start: ${this.log}`);
    ({ listen: this.listen, http: this.http } = JSON.parse(line));
    this.url = `http://${this.http}/`;
    this.token = readFileSync(join(state, "admin.token"), "utf8").trim();
    this.adminUrl = `${this.url}#token=${this.token}`;
  }

  /** Kills it, and serves a world on the same ports. With no state kept, that is another world. */
  async replaceWith(file, ...options) {
    await this.stop("SIGKILL");
    this.state = mkdtempSync(join(scratch, "state-"));
    this.options = [file, ...options];
    await this.start();
  }

  /** A copy of its state folder as it is now. */
  copyState() {
    const copy = mkdtempSync(join(scratch, "state-"));
    cpSync(this.state, copy, { recursive: true });
    return copy;
  }

  async stop(signal = "SIGTERM") {
    this.child.kill(signal);
    await this.closed;
    children.delete(this.child);
  }

  /** Sends one request as the admin, on a connection of its own. */
  async call(method, ...parameters) {
    const socket = this.connect();
    socket.write(Buffer.concat([encode([0, 0, "auth", [this.token]]), encode([0, 1, method, parameters])]));
    for await (const [, id, error, result] of decodeMultiStream(socket)) {
      if (error) throw new Error(`${method}: ${error.message}`);
      if (id === 1) return result;
    }
    throw new Error(`${method}: no reply`);
  }

  connect() {
    const [host, port] = this.listen.split(":");
    return connect(Number(port), host);
  }
}

/** To the browser this is loopback under a name that it does not trust, as it trusts no plain http on a network. */
export const PLAIN_HOST = "station.test";

export const IS_FIREFOX = process.env.ATMOS_BROWSER === "firefox";

function findProgram(...names) {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = paths.find(existsSync);
  if (!path) throw new Error(`These tests need ${names[0]} on PATH.`);
  return path;
}

/** Chromium, or with ATMOS_BROWSER=firefox a stock Firefox, which is driven by WebDriver BiDi. */
export function launchBrowser() {
  if (IS_FIREFOX) {
    // playwright-core 1.66 cannot open a page in Firefox 153, so package.json holds it at 1.64.
    const executablePath = findProgram("firefox-esr", "firefox");
    const firefoxUserPrefs = { "network.dns.localDomains": PLAIN_HOST };
    return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs });
  }
  const executablePath = findProgram("chromium", "chromium-browser", "google-chrome");
  return chromium.launch({ executablePath, args: [`--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`] });
}
