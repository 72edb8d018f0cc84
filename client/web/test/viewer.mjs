// Drives the viewer as a user does, and fails a test on any error in the page.
import assert from "node:assert/strict";
import { after } from "node:test";
import { IS_FIREFOX, launchBrowser, Server } from "./support.mjs";

const PATIENCE_MS = Number(process.env.ATMOS_PATIENCE_MS ?? 30_000);
/** As Chromium and Firefox report it. */
const LOST_CONNECTION = /^WebSocket connection|^Firefox can’t establish a connection|^The connection to ws:/;
const browser = await launchBrowser();
after(() => browser.close());

/** The options of a test that needs what Playwright can imitate only in Chromium. */
export const imitating = (what) => ({ skip: IS_FIREFOX && `Playwright cannot imitate ${what} in Firefox` });

export async function serve(test, world, ...options) {
  const server = await Server.start(world, ...options);
  test.after(() => server.stop());
  return server;
}

/** Tries `check` until it stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await new Promise((resolve) => setTimeout(resolve, 40))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class Viewer {
  problems = [];
  addresses = [];

  /** `prepare` is given the page before it loads. */
  static async open(test, url, { prepare, ...options } = {}) {
    const viewer = new Viewer();
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    viewer.page = page;
    viewer.inspector = page.getByRole("article", { name: "Inspector" });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => LOST_CONNECTION.test(error.stack) || viewer.problems.push(error.stack));
    page.on("console", (message) => {
      // Breaches of the content security policy are reported here. So is a server that is down, which is no fault.
      if (message.type() === "error" && !LOST_CONNECTION.test(message.text())) viewer.problems.push(message.text());
    });
    page.on("request", (request) => viewer.addresses.push(request.url().split("#")[0]));
    page.on("websocket", (socket) => viewer.addresses.push(socket.url()));
    test.after(() => page.close());
    await prepare?.(page);
    await page.goto(url);
    return viewer;
  }

  assertNoProblems() {
    assert.deepEqual(this.problems, []);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  expectState(state) {
    return this.page.locator(`.state[data-state="${state}"]`).waitFor();
  }

  expectText(selector, pattern) {
    return eventually(async () => assert.match(await this.page.locator(selector).innerText(), pattern));
  }

  async find(query, title = query) {
    await this.page.getByRole("combobox", { name: "Find by name" }).fill(query);
    await this.page.keyboard.press("Enter");
    await this.inspector.getByRole("heading", { name: title, exact: true }).waitFor();
  }

  async reading(field) {
    const text = await this.inspector.getByRole("status", { name: field, exact: true }).innerText();
    return Number.parseFloat(text.replaceAll(",", ""));
  }

  expectReading(field, holds) {
    return eventually(async () => {
      const value = await this.reading(field);
      assert.ok(holds(value), `${field} reads ${value}`);
    });
  }

  async tick() {
    return Number(/\d+/.exec((await this.page.locator(".tick").innerText()).replaceAll(",", "")));
  }

  /** Waits until what has been done so far is drawn. */
  drawn() {
    return this.page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    );
  }

  /** The box round the pixels of a layer that have one of the theme's colours, in the page's coordinates. */
  boxOfColour(layer, colour) {
    const find = (canvas, name) => {
      const hex = getComputedStyle(canvas).getPropertyValue(`--${name}`);
      const wanted = [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const { left, top } = canvas.getBoundingClientRect();
      const box = { count: 0, left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
      for (let at = 0; at < data.length; at += 4) {
        if (!wanted.every((byte, index) => data[at + index] === byte)) continue;
        const x = left + ((at / 4) % canvas.width) / devicePixelRatio;
        const y = top + Math.floor(at / 4 / canvas.width) / devicePixelRatio;
        box.count++;
        [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
        [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
      }
      return box;
    };
    return this.layer(layer).evaluate(find, colour);
  }

  async countPixels(layer, colour) {
    return (await this.boxOfColour(layer, colour)).count;
  }

  /** The colour of the cell in the middle of the map. */
  middleColour() {
    const read = (canvas) => [...canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data];
    return this.layer("cells").evaluate(read);
  }

  layer(name) {
    return this.page.locator(".map canvas").nth(["cells", "walls", "marks"].indexOf(name));
  }
}
