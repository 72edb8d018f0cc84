// The whole base: pipes, power, fire and ice, the day, slots, alarms and their causes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSources } from "./support.mjs";
import { eventually, serve, Viewer } from "./viewer.mjs";

const { ICONS } = await importSources("ui/icons");

const piece = (pipe, at, more) => ({ type: "pipe", at, pipe, ...more });

// The map opens with the cell (3, 0, 3) in the middle.
const WORLD = {
  name: "whole",
  planet: "mars",
  day: { angle: 170, length: 360 },
  rooms: [
    { name: "hab", from: [0, 0, 0], to: [6, 0, 6], gas: "air" },
    { name: "shed", from: [0, 4, 0], to: [2, 4, 2], gas: { pressure: 20, mix: { methane: 2, oxygen: 1 } } },
    { name: "freezer", from: [0, 8, 0], to: [0, 8, 0], gas: { temperature: 150, moles: { water: 300, helium: 400 } } },
  ],
  pipes: [{ name: "air", gas: "air" }, { name: "waste" }],
  cables: [
    { name: "grid", supply: 500 },
    { name: "signals", supply: 0 },
    { name: "thin", supply: 5000, broken: "fuse" },
  ],
  things: [
    ...[1, 2, 3, 4].map((x) => piece("air", [x, 0, 3], { id: 100 + x })),
    ...[-0.5, 0, 0.5].map((z) => piece("waste", [5, 0, 5], { offset: [0, 0, z] })),
    { name: "lamp", type: "light", at: [0, 0, 0], power: "grid", data: ["signals", "thin"], logic: { On: 1 } },
    { name: "warmer", type: "wall_heater", at: [1, 0, 0], logic: { On: 1 } },
    { name: "bank", type: "battery", at: [2, 0, 0], power: "signals", data: "none", charge: "1.81 MJ" },
    { name: "source", type: "rtg", at: [3, 0, 0], cable: "signals" },
    { name: "crusher", prefab: "StructureIceCrusher", at: [4, 0, 0] },
    { name: "burner", type: "solid_fuel_generator", at: [5, 0, 0], slots: [{ prefab: "ItemCoalOre", Quantity: 30 }] },
    {
      name: "chip",
      type: "ic_housing",
      at: [6, 0, 0],
      source: "alias count r2\nloop:\nadd count count 1\nbgtz count rest\nmove r0 9\nrest:\nyield\nj loop",
    },
    { name: "hatch", type: "door", at: [0, 0, 6], face: "-x", logic: { Lock: 1 } },
  ],
};

test("a whole base is on show", async (t) => {
  const server = await serve(t, WORLD, "--paused");
  const viewer = await Viewer.open(t, server.adminUrl);
  const { page, inspector } = viewer;
  const expectPixels = (layer, colour, holds) =>
    eventually(async () => {
      const box = await viewer.boxOfColour(layer, colour);
      assert.ok(holds(box), `${colour}: ${JSON.stringify(box)}`);
      return box;
    });
  const some = ({ count }) => count > 20;
  const none = ({ count }) => count === 0;
  await viewer.expectState("Paused");

  await t.test("pipes are drawn where their pieces are, can be picked, and can be hidden", async () => {
    const air = await expectPixels("walls", "net0", some);
    const waste = await expectPixels("walls", "net1", some);
    const cellPx = (air.right - air.left) / 3;
    assert.ok(air.bottom - air.top < 8 && waste.right - waste.left < 8, "each is one straight run");
    assert.ok(Math.abs((waste.bottom - waste.top) / cellPx - 0.5) < 0.1);
    assert.ok(Math.abs((waste.left - air.right) / cellPx - 1) < 0.1);

    await server.call("remove", "thing/104");
    await expectPixels("walls", "net0", ({ right }) => Math.abs(air.right - cellPx - right) < 4);
    await page.mouse.click(air.left + cellPx / 2, air.top + 1);
    await inspector.getByRole("heading", { name: "air", exact: true }).waitFor();
    await viewer.button("Show pipes").click();
    await expectPixels("walls", "net0", none);
    await page.keyboard.press("l");
    await expectPixels("walls", "net0", some);
  });

  await t.test("the time of day follows the sun", async () => {
    await page.keyboard.press("Escape");
    await viewer.expectText(".sky", /Sunset/);
    await server.call("step", 40);
    await viewer.expectText(".sky", /Night/);
    await viewer.expectText(".overview", /Outdoors: [\d.]+ kPa, 226\.24 K/);
  });

  await t.test("a stand-in says that it is not simulated, and slots say what they hold", async () => {
    await viewer.expectText(".overview", /Not simulated\s*1/);
    await viewer.find("ice crusher", "crusher");
    await viewer.expectText(".remark", /^Not simulated/);
    await viewer.find("burner");
    await viewer.expectText(".slots", /Coal ore\s+\d+ of 50/);
    await viewer.button("Coal ore").click();
    await viewer.expectReading("Occupied", (value) => value === 1);
  });

  await t.test("a housing shows the lines that ran, and its registers by alias", async () => {
    await viewer.find("chip");
    await viewer.expectText(".registers", /r2\s+count\s+40\s/);
    const ran = await page.locator(".code .ran").allInnerTexts();
    assert.ok(ran.includes("add count count 1") && ran.includes("j loop"));
    assert.ok(!ran.includes("move r0 9") && !ran.includes("alias count r2"));
  });

  await t.test("each press that does nothing says why", async () => {
    await viewer.find("hatch");
    await viewer.expectText(".remark", /locked/);
    for (const count of [1, 2]) {
      await viewer.button("Press").click();
      await eventually(async () => assert.equal(await page.locator(".toast", { hasText: /locked/ }).count(), count));
    }
  });

  await t.test("the power tab shows supply, demand, batteries and what is unpowered", async () => {
    await page.getByRole("navigation").getByRole("button", { name: "Power" }).click();
    await viewer.expectText(
      ".groups",
      /signals\s+charging.*grid\s+Supply 500 W, demand 50 W.*bank\s+5\d% charged.*source\s+burner\s+off/s,
    );
    await expectPixels("marks", "net0", some);
    await expectPixels("walls", "net0", none);
    await server.call("set", "grid.Supply", 10);
    await server.call("step", 10);
    await viewer.expectText(".groups", /Without power\s*1\s+lamp\s+no power.*grid\s+short of power/s);
    await expectPixels("marks", "danger", some);

    await page.locator(".groups").getByRole("button", { name: /^lamp/ }).click();
    await viewer.expectText(".headline", /lamp.*power/);
    await viewer.expectText(".inspector .facts", /Power\s+grid\s+Data\s+signals\s+Data\s+thin/);
    await viewer.find("thin");
    await viewer.button("Repair").click();
    await viewer.expectReading("Error", (value) => value === 0);
  });

  await t.test("an alarm is listed and marked while it stands, and leads to its cause", async () => {
    await page.keyboard.press("Escape");
    const alarm = page.getByRole("group", { name: "Alarms" }).getByRole("button", { name: /Short of power.*"grid"/ });
    await alarm.click();
    await viewer.expectText(".headline", /"grid" is short of power/);
    await page.reload();
    await alarm.waitFor();
    const mark = await expectPixels("marks", "danger", some);
    await page.mouse.click((mark.left + mark.right) / 2, (mark.top + mark.bottom) / 2);
    await inspector.getByRole("heading", { name: "grid", exact: true }).waitFor();

    await server.call("set", "grid.Supply", 500);
    await server.call("step", 40);
    await alarm.waitFor({ state: "detached" });
    await expectPixels("marks", "danger", none);
  });

  await t.test("why can be asked for heat, for one gas, and of a network and the whole base", async () => {
    await viewer.find("hab");
    await page.getByLabel("Why of").selectOption("heat");
    await viewer.expectText(".headline", /^hab is warming/);
    await viewer.expectText(".routes", /J\s+.*"warmer"/);
    await server.call("damage", "thing/102", 100);
    await server.call("inject", "air", { moles: { helium: 50 } });
    await server.call("step", 1);
    await page.getByLabel("Why of").selectOption("helium");
    await viewer.expectText(".headline", /^hab is gaining .* helium/);
    await viewer.find("air");
    await viewer.expectText(".routes", /room "hab"/);
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: /^The whole base/ }).click();
    await inspector.getByRole("button", { name: "air", exact: true }).waitFor();
  });

  await t.test("a burst pipe, fire and ice are marked where they are", async () => {
    await server.call("spawn", piece("air", [1, 4, 1]));
    await viewer.find("shed");
    await expectPixels("marks", "danger", none);
    await page.keyboard.press("Escape");
    await page
      .getByRole("group", { name: "Alarms" })
      .getByRole("button", { name: /^Burst/ })
      .click();
    await viewer.expectText(".inspector .rows", /Pipe 102\s+burst/);
    await expectPixels("marks", "danger", some);

    await viewer.find("shed");
    await expectPixels("marks", "fire", none);
    await server.call("spark", "shed");
    await server.call("step", 1);
    await expectPixels("marks", "fire", some);
    await server.call("rule", "fire", false);
    await server.call("step", 2);
    await expectPixels("marks", "fire", none);

    await viewer.find("freezer");
    const ice = await expectPixels("marks", "ice", some);
    await page.mouse.move(ice.right, ice.top);
    await viewer.expectText(".readout", /\d+ mol of ice/);
  });

  await t.test("each sort of machine has an icon of its own", async () => {
    const types = ["pipe_radiator", "wall_cooler", "furnace", "person", "gas_tank_storage", "console", "transformer"];
    for (const type of types) await server.call("spawn", { type, name: `new-${type}`, at: [0, 20, 0] });
    await eventually(async () => {
      await page.getByRole("combobox", { name: "Find by name" }).fill("new-");
      const paths = page.locator(".matches path");
      const outlines = await paths.evaluateAll((all) => all.map((path) => path.getAttribute("d")));
      assert.equal(new Set(outlines).size, types.length);
      assert.ok(!outlines.includes(ICONS.device) && !outlines.includes(ICONS.pipe));
    });
  });

  await t.test("the licences of the bundled packages are served", async () => {
    await viewer.button("Keys").click();
    const address = await page.getByRole("link", { name: /^Licences/ }).evaluate((link) => link.href);
    const text = await (await fetch(address)).text();
    for (const name of ["@codemirror/view", "@lezer/common", "@msgpack/msgpack", "style-mod", "uplot"])
      assert.match(text, new RegExp(`==== ${name} [\\d.]+ ====[^=]+Copyright`));
  });
  viewer.assertNoProblems();
});
