// What is asked for comes into sight, on a desktop and on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { IS_FIREFOX } from "./support.mjs";
import { eventually, imitating, serve, Viewer } from "./viewer.mjs";

const lights = Array.from({ length: 40 }, (_, index) => ({
  type: "light",
  id: 100 + index,
  label: "Lamp",
  at: [1 + (index % 5), 0, 1 + (Math.floor(index / 5) % 4)],
}));

const WORLD = {
  name: "spread",
  rooms: [
    { name: "hab", from: [0, 0, 0], to: [6, 0, 6], gas: "air" },
    { name: "outpost", from: [300, 100, 300], to: [304, 100, 304], gas: "air" },
    { name: "grotto", from: [-90, -9, 0], to: [-70, -8, 20], gas: { pressure: 2 } },
  ],
  pipes: Array.from({ length: 9 }, (_, index) => ({ name: `line-${index}` })),
  things: [
    ...lights,
    { name: "corner", type: "memory", at: [0, 0, 0] },
    { name: "beacon", type: "memory", at: [300, 100, 300] },
  ],
};

test("finding things", async (t) => {
  const server = await serve(t, WORLD, "--paused");

  await t.test("on a desktop", async (t) => {
    const viewer = await Viewer.open(t, server.adminUrl, { viewport: { width: 1280, height: 600 } });
    const { page, inspector } = viewer;
    const search = page.getByRole("combobox", { name: "Find by name" });
    const expectGasInMiddle = () => eventually(async () => assert.equal((await viewer.middleColour())[3], 255));
    await viewer.expectState("Paused");

    await t.test("a cave is folded away", async () => {
      await viewer.expectText(".overview", /Rooms\s*2\s+hab.*outpost.*Caves and empty rooms\s*1\s+Pipe/s);
    });

    await t.test("the overview keeps its place", async () => {
      const scrollTop = () => page.locator(".content").evaluate((content) => content.scrollTop);
      const row = page.locator(".overview details:not([hidden]) .row:not(.more)").last();
      await row.scrollIntoViewIfNeeded();
      const before = await scrollTop();
      assert.ok(before > 100);
      await row.click();
      await viewer.button("Close the inspector").click();
      assert.equal(await scrollTop(), before);
    });

    await t.test("a level whose room is elsewhere shows that room", async () => {
      await viewer.find("hab");
      await page.getByLabel("Level", { exact: true }).selectOption("100");
      await viewer.drawn();
      await expectGasInMiddle();
    });

    await t.test("search counts what it leaves out, and tells equal labels apart", async () => {
      await search.fill("lamp");
      await viewer.expectText(".matches .footnote", /^10 more/);
      assert.equal(new Set(await page.getByRole("option", { name: /Lamp/ }).allInnerTexts()).size, 30);
    });

    await t.test("search takes coordinates in brackets, and none beyond the world", async () => {
      const { length } = viewer.addresses;
      await search.fill("0 5000000 0");
      await viewer.expectText(".matches", /world ends/);
      await viewer.find("1000000 1000000 -1000000", "Cell 1000000, 1000000, -1000000");
      await inspector.getByRole("heading", { name: "Fields" }).waitFor();
      await viewer.find("[3, 0, 5]", "Cell 3, 0, 5");
      await expectGasInMiddle();
      assert.equal(viewer.addresses.length, length, "it connected again");
    });

    await t.test("a falling room is marked on the map, and the link to its breach leads to the repair", async () => {
      await page.keyboard.press("f");
      assert.equal(await viewer.countPixels("marks", "danger"), 0);
      await server.call("remove", "face/0/0/3/-x");
      await server.call("step", 1);
      await eventually(async () => assert.ok((await viewer.countPixels("marks", "danger")) > 0));
      await viewer.find("hab");
      await inspector.getByRole("button", { name: "face/0/0/3/-x" }).click();
      await viewer.expectText(".remark", /Nothing stands on this face, so air passes.*Cell 0, 0, 3, in hab/s);
      await viewer.button("Build wall").click();
      await inspector.getByRole("heading", { name: "Wall", exact: true }).waitFor();
      await viewer.expectReading("CanAirPass", (value) => value === 0);
    });
    viewer.assertNoProblems();
  });

  await t.test("on a phone", async (t) => {
    await server.call("step", 2);
    const viewer = await Viewer.open(t, server.adminUrl, { viewport: { width: 412, height: 839 }, hasTouch: true });
    const { page, inspector } = viewer;
    const map = page.locator(".map");
    const ring = () => viewer.boxOfColour("marks", "accent");
    await viewer.expectState("Paused");

    await t.test("what is under the legend is brought out", async () => {
      await viewer.find("corner");
      await viewer.drawn();
      const [legend, before] = [await page.locator(".legend").boundingBox(), await ring()];
      await page.mouse.move(200, 300);
      await page.mouse.down();
      await page.mouse.move(200 + legend.x + 90 - before.left, 300 + legend.y + 4 - before.top);
      await page.mouse.up();
      await eventually(async () => assert.ok((await ring()).top > legend.y));
      await viewer.find("corner");
      await eventually(async () => assert.ok((await ring()).bottom < legend.y));
    });

    await t.test("a tap that slides a little still picks", async () => {
      const { left, right, top, bottom } = await ring();
      await viewer.button("Close the inspector").click();
      const [clientX, clientY] = [(left + right) / 2, (top + bottom) / 2];
      // A made-up touch has no pointer to capture, so it borrows the id of the mouse.
      const touch = { pointerType: "touch", pointerId: IS_FIREFOX ? 0 : 1, button: 0, clientY };
      for (const [type, slide] of [
        ["pointerdown", 0],
        ["pointermove", 9],
        ["pointerup", 9],
      ])
        await map.dispatchEvent(type, { ...touch, clientX: clientX + slide });
      await inspector.getByRole("heading", { name: "corner" }).waitFor();
    });

    await t.test(
      "upright or on its side, all is on the screen and large enough for a finger",
      imitating("a touch screen"),
      async () => {
        for (const viewport of [
          { width: 412, height: 839 },
          { width: 667, height: 375 },
        ]) {
          await page.setViewportSize(viewport);
          const panel = await page.locator(".panel").boundingBox();
          assert.ok(panel.height > 250 && panel.y + panel.height <= viewport.height + 1);
          for (const button of await page.locator(".square:visible").all()) {
            const { x, width, height } = await button.boundingBox();
            assert.ok(width >= 40 && height >= 40 && x + width <= viewport.width, await button.getAttribute("title"));
          }
        }
      },
    );
    viewer.assertNoProblems();
  });
});
