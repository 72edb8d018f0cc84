// The map, the inspector and an admin's controls.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "@msgpack/msgpack";
import { eventually, imitating, serve, Viewer } from "./viewer.mjs";

// The hab is where people live, so the map opens on it, with the cell (2, 7, 2) in the middle.
const WORLD = {
  name: "base",
  rooms: [
    { name: "hab", from: [0, 7, 0], to: [4, 7, 4], gas: "air" },
    { name: "cave", from: [900, -20, 900], to: [904, -18, 904], gas: { pressure: 5 } },
  ],
  pipes: [{ name: "line" }],
  things: [
    { name: "hatch", type: "door", at: [4, 7, 0], face: "+x" },
    { type: "passive_vent", id: 41, at: [0, 7, 0], pipe: "line" },
    { type: "passive_vent", id: 42, at: [0, 7, 4], pipe: "line" },
    { name: "store", type: "memory", at: [4, 7, 4] },
    { name: "chip", type: "ic_housing", at: [3, 7, 4], source: "move r3 1234\nyield\nl r0 d5 On" },
  ],
};

async function openPaused(t, options) {
  const server = await serve(t, WORLD, "--paused");
  const viewer = await Viewer.open(t, server.adminUrl, options);
  await viewer.expectState("Paused");
  await eventually(async () => assert.equal((await viewer.middleColour())[3], 255));
  return { server, viewer, page: viewer.page, inspector: viewer.inspector };
}

test("the map opens on the station, colours its cells, and subscribes to what is in view", async (t) => {
  const regions = [];
  const prepare = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) => {
      const upstream = socket.connectToServer();
      socket.onMessage((bytes) => {
        const [, , method, [options]] = decode(bytes);
        if (method === "subscribe" && options.cells) regions.push(options.region);
        upstream.send(bytes);
      });
    });
  const { server, viewer, page, inspector } = await openPaused(t, { prepare });
  const watches = (at) =>
    at.every((value, axis) => regions.at(-1)[0][axis] <= value && value <= regions.at(-1)[1][axis]);
  assert.equal(await page.getByLabel("Level", { exact: true }).inputValue(), "7");
  assert.ok(watches([0, 7, 0]) && watches([4, 7, 4]) && !watches([40, 7, 0]) && !watches([0, 0, 0]));
  assert.ok((await viewer.countPixels("walls", "wall")) > 1000);

  const colours = new Set([String(await viewer.middleColour())]);
  for (const [name, legend] of [
    ["Temperature", /Temperature, K/],
    ["Gas", /^%$/],
    ["Pressure", /Pressure, kPa/],
  ]) {
    await viewer.button(name).click();
    await viewer.expectText(".legend .title", legend);
    colours.add(String(await viewer.middleColour()));
  }
  assert.equal(colours.size, 3);
  await server.call("inject", "hab", { pressure: 10 });
  await eventually(async () => assert.ok(!colours.has(String(await viewer.middleColour()))));

  for (const title of ["hab", "Cell 2, 7, 2"]) {
    await page.locator(".map").click();
    await inspector.getByRole("heading", { name: title }).waitFor();
  }

  await viewer.find("line");
  await viewer.expectText(".inspector .rows", /Passive vent 41\s+Passive vent 42/);
  await eventually(async () => assert.ok((await viewer.countPixels("marks", "accent")) > 300));

  await viewer.find("cave");
  await eventually(() => assert.ok(watches([902, -20, 902]) && !watches([0, 7, 0])));
  await eventually(async () => assert.equal((await viewer.middleColour())[3], 255));
  await page.mouse.move(100, 400);
  await page.mouse.down();
  await page.mouse.move(800, 400, { steps: 4 });
  await page.mouse.up();
  await eventually(async () => assert.equal((await viewer.middleColour())[3], 0));
  viewer.assertNoProblems();
});

test("an admin steps, sets the rate and writes fields, and sees a refusal", async (t) => {
  const { server, viewer, page, inspector } = await openPaused(t);
  await viewer.button("Step one tick").click();
  await viewer.expectText(".tick", /^tick 1$/);
  await page.getByLabel("Rate").selectOption("100");
  await eventually(async () => assert.equal((await server.call("status")).rate, 100));

  await viewer.find("store");
  const setting = inspector.getByRole("textbox", { name: "Setting" });
  await setting.fill("-12.5");
  await setting.press("Enter");
  await viewer.expectText(".figure", /^-12.5$/);
  await setting.fill("plenty");
  await setting.press("Enter");
  await viewer.expectText(".toasts .refusal", /plenty/);
  assert.equal(await server.call("get", "store.Setting"), -12.5);

  await viewer.find("hatch");
  const shutPixels = await viewer.countPixels("marks", "door");
  await inspector.getByRole("switch", { name: "Open" }).click();
  await viewer.expectReading("CanAirPass", (value) => value === 1);
  await eventually(async () => assert.ok((await viewer.countPixels("marks", "door")) < shutPixels / 2));

  await viewer.button("Resume").click();
  await viewer.find("hab");
  await viewer.expectReading("Pressure", (kpa) => kpa < 50);
  await server.call("remove", "store");
  await page.keyboard.press("Escape");
  await eventually(async () => assert.doesNotMatch(await page.locator(".overview").innerText(), /store/));
  viewer.assertNoProblems();
});

test("a wall is removed and built again from the keyboard alone", async (t) => {
  const { server, viewer, page, inspector } = await openPaused(t);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("m", "ArrowLeft", "ArrowLeft", "ArrowLeft");
  await viewer.expectText(".readout", /^hab · 0, 7, 2 · 101\.3\d kPa$/);
  await press("Enter", "Enter", "i");
  const action = inspector.getByRole("group", { name: "-x" }).locator(".plain");
  await action.waitFor();
  for (let tabs = 0; !(await action.evaluate((button) => button === document.activeElement)); tabs++) {
    assert.ok(tabs < 20, "Tab never reached the wall's button");
    await press("Tab");
  }

  await press("Enter");
  await action.getByText("Build wall").waitFor();
  await press(".");
  await viewer.expectText(".tick", /^tick 1$/);
  assert.ok((await server.call("why", "hab")).change < 0);
  await press("Enter");
  await action.getByText("Remove wall").waitFor();
  assert.equal(await server.call("get", "face/0/7/2/-x.CanAirPass"), 0);

  await press("]");
  await eventually(async () => assert.equal(await page.getByLabel("Level", { exact: true }).inputValue(), "8"));
  await press("/", "h", "a", "ArrowDown", "Enter");
  await inspector.getByRole("heading", { name: /^ha(b|tch)$/ }).waitFor();
  await press("?");
  await page.getByRole("dialog", { name: "Keys" }).waitFor();
  await press("Escape", "p");
  await viewer.expectState("Live");
  viewer.assertNoProblems();
});

test("it fits a narrow window, and follows and overrides the system's theme", imitating("a theme"), async (t) => {
  const { viewer, page } = await openPaused(t, { viewport: { width: 340, height: 700 }, colorScheme: "dark" });
  await viewer.find("chip");
  await viewer.button("Edit").waitFor();
  const cutOff = await page
    .locator("button, input, select, canvas")
    .evaluateAll((all) =>
      all.filter((one) => one.getBoundingClientRect().right > innerWidth).map((one) => one.outerHTML),
    );
  assert.deepEqual(cutOff, []);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.notEqual(await background(), "rgb(255, 255, 255)");
  await viewer.button("Light or dark").click();
  await eventually(async () => assert.ok((await viewer.countPixels("walls", "wall")) > 500));
  await page.reload();
  await viewer.expectState("Paused");
  assert.equal(await background(), "rgb(255, 255, 255)");
  viewer.assertNoProblems();
});
