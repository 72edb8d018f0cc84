// The demo station, from opening the page to a restart of the server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, serve, Viewer } from "./viewer.mjs";

const MARKUP = '<img src=x onerror="document.title=1">';

test("the demo, as its admin sees it", async (t) => {
  const server = await serve(t, undefined, "--paused", "--rate", "20");
  const viewer = await Viewer.open(t, server.adminUrl);
  const { page, inspector } = viewer;
  await viewer.expectState("Paused");

  await t.test("a room's pressure falls, and why is told and marked on the map", async () => {
    await viewer.find("hab");
    await viewer.expectReading("Pressure", (kpa) => kpa > 101);
    assert.equal(await viewer.countPixels("marks", "route"), 0);
    await viewer.button("Resume").click();
    await viewer.expectReading("Pressure", (kpa) => kpa < 98);
    await viewer.expectText(".headline", /^hab is losing/);
    await viewer.expectText(".routes", /"inside" → pipe "line" → passive vent "outside" → outdoors/);
    await eventually(async () => assert.ok((await viewer.countPixels("marks", "route")) > 100));
  });

  await t.test("the airlock cycles out and back", async () => {
    const cycle = async (door, holds) => {
      await viewer.find("cycle");
      await viewer.button("Press").click();
      await viewer.find(door);
      await inspector.getByRole("switch", { name: "Open", checked: true }).waitFor();
      await viewer.find("lock");
      await viewer.expectReading("Pressure", holds);
    };
    await cycle("outer", (kpa) => kpa < 0.01);
    assert.equal(await server.call("get", "inner.Open"), 0);
    await cycle("inner", (kpa) => kpa > 95);
    assert.equal(await server.call("get", "outer.Open"), 0);
  });

  await t.test("a restart of the server is shown, and mends itself", async () => {
    await server.stop("SIGKILL");
    await viewer.expectText(".banner", /Connection lost/);
    assert.equal(await viewer.button("Step one tick").isDisabled(), true);
    const lastSeen = await viewer.tick();

    await server.start();
    await viewer.expectState("Paused");
    await page.locator(".banner").waitFor({ state: "hidden" });
    await viewer.button("Resume").click();
    await eventually(async () => assert.ok((await viewer.tick()) > lastSeen + 5));
    await viewer.expectReading("Pressure", (kpa) => kpa > 95);
  });

  await t.test("a visitor's repair lasts, and an event that it foils is not toasted", async () => {
    await viewer.find("outside");
    page.once("dialog", (dialog) => dialog.accept());
    await viewer.button("Remove").click();
    await page.locator(".overview").waitFor();
    await server.call("remove", "purge");
    await server.call("step", 2500);
    await viewer.find("hab");
    await viewer.expectReading("Pressure", (kpa) => kpa > 101 && kpa < 102);
    await page.getByRole("button", { name: /^Notices/ }).click();
    await viewer.expectText(".notices", /Event refused/);
    assert.doesNotMatch(await page.locator(".toasts").innerText(), /event/);
  });

  await t.test("a label, a script and a notice that look like markup are shown as text", async () => {
    const source = `# ${MARKUP}\ns d0 On 1\nyield`;
    await server.call("spawn", { type: "door", name: "odd", label: MARKUP, at: [3, 0, 4], face: "+x" });
    await server.call("spawn", {
      type: "ic_housing",
      label: `${MARKUP} chip`,
      at: [3, 0, 4],
      pins: { d0: "odd" },
      source,
    });
    await page.getByRole("button", { name: /^Notices/ }).click();
    await viewer.expectText(".notices", /\bOn\b/);

    await eventually(async () => {
      await page.getByRole("combobox", { name: "Find by name" }).fill("onerror");
      assert.deepEqual(await page.locator(".matches .name").allInnerTexts(), [MARKUP, `${MARKUP} chip`]);
    });
    await viewer.find(MARKUP);
    await viewer.find("onerror chip", `${MARKUP} chip`);
    await eventually(async () => assert.equal(await page.locator(".code li").first().innerText(), `# ${MARKUP}`));
    await page.keyboard.press("Escape");
    await page.locator(".overview").getByText(`${MARKUP} chip`).waitFor();
    assert.equal(await page.locator("img:not([src='icon.svg'])").count(), 0);
    assert.equal(await page.title(), "demo · atmosd");
  });

  await t.test("the token reaches no address and no log, and nothing comes from elsewhere", async () => {
    assert.equal(page.url(), server.url);
    const paths = new Set(viewer.addresses.map((address) => address.replace(/^\w+:\/\//, "").replace(server.http, "")));
    assert.deepEqual([...paths].sort(), ["/", "/icon.svg", "/viewer.css", "/viewer.js", "/ws"]);
    assert.equal(server.log.includes(server.token), false);
    await page.reload();
    await viewer.button("Step one tick").waitFor();
    viewer.assertNoProblems();
  });
});
