// How soon the viewer shows 30,000 cells that all change at every tick, and what each redraw then costs.
// Run it with `npm run bench`. It exits with 1 if a target is missed.
import { launchBrowser, Server } from "./support.mjs";

const ROOM_SIDE = 10;
const [ROOMS_ACROSS, ROOMS_UP] = [20, 15];
const OPENINGS = 5;
const REDRAWS = 60;

// One level of rooms, each with a door and a vent. Gas arrives in every cell at every tick, and in one far more.
const world = { name: "bench", rooms: [], pipes: [{ name: "line" }], things: [], events: [] };
for (let index = 0; index < ROOMS_ACROSS * ROOMS_UP; index++) {
  const [x, z] = [(index % ROOMS_ACROSS) * ROOM_SIDE, Math.floor(index / ROOMS_ACROSS) * ROOM_SIDE];
  const name = `room-${index}`;
  const gas = { pressure: 20 + ((index * 37) % 80) };
  world.rooms.push({ name, from: [x, 0, z], to: [x + ROOM_SIDE - 1, 0, z + ROOM_SIDE - 1], gas });
  world.things.push({ type: "door", at: [x, 0, z + 4], face: "-x" });
  world.things.push({ type: "passive_vent", at: [x + 7, 0, z + 7], pipe: "line" });
  world.events.push({ tick: 0, every: 1, inject: [name, { pressure: 0.1, temperature: 400 }] });
  const source = `cell/${x + (index % 7)}/0/${z + (index % 5)}`;
  world.events.push({ tick: 0, every: 1, inject: [source, { pressure: 20, mix: { carbon_dioxide: 1 } }] });
}

// Runs in the page. A canvas only records its drawing, so a pixel is read from each to have the work done in time.
function timeDrawing() {
  const request = requestAnimationFrame;
  globalThis.redraws = [];
  globalThis.requestAnimationFrame = (draw) =>
    request((time) => {
      const start = performance.now();
      draw(time);
      const [cells] = [...document.querySelectorAll(".map canvas")].map(
        (canvas) => canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data,
      );
      if (!cells?.[3]) return;
      globalThis.firstPicture ??= performance.now();
      globalThis.redraws.push(performance.now() - start);
    });
}

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Also gives a clock of the processor time that the page's main thread uses, which a busy machine upsets less. */
async function open(browser, server) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const threadMs = async () =>
    1000 * (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
  await page.addInitScript(timeDrawing);
  await page.goto(server.url);
  await page.waitForFunction(() => globalThis.firstPicture, undefined, { polling: 50 });
  return { page, threadMs };
}

async function measure({ page, threadMs }, change) {
  await page.evaluate("redraws.length = 0");
  const start = await threadMs();
  for (let count = 0; count < REDRAWS; count++) {
    await change(count);
    await pause(50);
  }
  return { threadMs: ((await threadMs()) - start) / REDRAWS, redraws: await page.evaluate("redraws") };
}

const server = await Server.start(world, "--rate", "2");
const browser = await launchBrowser();
try {
  const openings = [];
  for (let count = 0; count < OPENINGS; count++) {
    const { page, threadMs } = await open(browser, server);
    openings.push({ threadMs: await threadMs(), ms: await page.evaluate("firstPicture") });
    await page.close();
  }

  const opened = await open(browser, server);
  const { page } = opened;
  await server.call("pause");
  const ticking = await measure(opened, () => server.call("step", 1));
  await page.mouse.move(500, 450);
  await page.mouse.down();
  const dragging = await measure(opened, (count) => page.mouse.move(500 + 40 * Math.sin(count), 450));

  const rows = [
    [
      "first picture, median",
      quantile(
        openings.map(({ ms }) => ms),
        0.5,
      ),
      1000,
    ],
    [
      "main thread's CPU until then",
      quantile(
        openings.map(({ threadMs }) => threadMs),
        0.5,
      ),
    ],
    ["redraw after a tick, median", quantile(ticking.redraws, 0.5), 16],
    ["redraw after a tick, p95", quantile(ticking.redraws, 0.95)],
    ["main thread's CPU for a tick, decoding included", ticking.threadMs],
    ["redraw while dragging, median", quantile(dragging.redraws, 0.5), 16],
    ["main thread's CPU for a step of a drag", dragging.threadMs],
  ];
  console.log(`${await server.call("get", "world.Cells")} cells, 1440 x 900, Chromium ${browser.version()}`);
  for (const [name, ms, target] of rows) {
    const verdict = target ? `  ${ms < target ? "within" : "MISSES"} ${target} ms` : "";
    console.log(`${name.padEnd(48)}${ms.toFixed(1).padStart(8)} ms${verdict}`);
    if (ms >= target) process.exitCode = 1;
  }
} finally {
  await browser.close();
  await server.stop();
}
