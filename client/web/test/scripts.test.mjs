// A housing, and its editor, which must lose no work.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD_DIR, writeScratch } from "./support.mjs";
import { eventually, serve, Viewer } from "./viewer.mjs";

const SOURCE = "move r3 1.004\nyield\nl r0 d5 On";

const WORLD = {
  name: "workshop",
  rooms: [{ name: "hab", from: [0, 0, 0], to: [4, 0, 4], gas: "air" }],
  things: [
    { name: "store", type: "memory", at: [4, 0, 4] },
    { name: "chip", type: "ic_housing", at: [0, 0, 4], pins: { d0: "store" }, source: SOURCE },
    { name: "twin", type: "ic_housing", at: [0, 0, 0] },
  ],
};

test("a housing", async (t) => {
  const server = await serve(t, WORLD, "--paused");
  const viewer = await Viewer.open(t, server.adminUrl);
  const { page, inspector } = viewer;
  const box = page.getByLabel("Script text");
  const running = async () => (await server.call("inspect", "chip")).source;
  const typed = async () => (await page.locator(".cm-line").allTextContents()).join("\n");
  const write = async (text) => {
    await box.press("Control+a");
    await page.keyboard.press("Delete");
    await page.keyboard.insertText(text);
  };
  const expectRunning = async (text) => {
    await viewer.button("Edit").waitFor();
    assert.equal(await running(), text);
  };
  await viewer.expectState("Paused");
  await viewer.find("chip");

  await t.test("shows its line, its error, and its registers to the last digit", async () => {
    await viewer.expectText(".code [aria-current]", /^move r3 1.004$/);
    await server.call("step", 2);
    await viewer.expectText(".code.failed [aria-current]", /^l r0 d5 On$/);
    await viewer.expectText(".registers", /r3\s+1\.004\s/);
    await viewer.expectText("section > .problem", /line 2/);
    await viewer.expectText(".toasts .notice", /line 2/);
  });

  await t.test("keeps its script when the new one does not load", async () => {
    await viewer.button("Edit").click();
    await write("yield\nmvoe r3 5");
    await viewer.button("Load script").click();
    await viewer.expectText(".findings", /line 1 .*mvoe/);
    await viewer.expectText(".script-editor .problem", /old script runs on/);
    assert.equal(await running(), SOURCE);
  });

  await t.test("marks warnings at their lines, counted from 0, and asks before loading them", async () => {
    const typos = "open:\nl r0 d0 Activte\nyield\nj opne";
    await write(typos);
    const marked = () => page.locator(".cm-line:has(.cm-lintRange-warning)").allTextContents();
    await eventually(async () => assert.deepEqual(await marked(), ["l r0 d0 Activte", "j opne"]));
    assert.deepEqual(await page.locator(".cm-lineNumbers > :visible").allTextContents(), ["0", "1", "2", "3"]);
    await viewer.button("Load script").dblclick();
    await viewer.expectText(".question", /2 warnings/);
    await viewer.expectText(".findings", /line 1 .*did you mean "Activate".*\s+line 3 .*did you mean "open"/);
    await viewer.button("Keep editing").click();
    assert.equal(await running(), SOURCE);
    await viewer.button("Load script").click();
    await viewer.button("Load anyway").click();
    await expectRunning(typos);
  });

  await t.test("asks before an empty script wipes the chip, and before changes are discarded", async () => {
    const before = await running();
    await viewer.button("Edit").click();
    await write(" \n");
    await viewer.button("Load script").click();
    await viewer.expectText(".question", /wipe the chip/);
    await viewer.button("Keep editing").click();
    await viewer.button("Cancel").click();
    await viewer.button("Discard").click();
    await expectRunning(before);
  });

  await t.test("shows another admin's script, and asks before replacing it", async () => {
    await viewer.button("Edit").click();
    await write("move r1 1");
    await server.call("program", "chip", "move r2 2");
    await viewer.expectText("ol.code", /^move r2 2$/);
    await viewer.button("Load script").click();
    await viewer.expectText(".question", /someone else/);
    await server.call("program", "chip", "move r2 3");
    await viewer.button("Load anyway").click();
    await viewer.expectText(".script-editor .problem", /another script/);
    assert.equal(await running(), "move r2 3");
    await viewer.button("Load script").click();
    await viewer.button("Load anyway").click();
    await expectRunning("move r1 1");
  });

  await t.test("colours and completes, and Tab then a space loads nothing", async () => {
    await viewer.button("Edit").click();
    await write("");
    await page.keyboard.type("s d0 PressureExt");
    await page.getByRole("option", { name: "PressureExternal" }).waitFor();
    await page.waitForTimeout(100); // CodeMirror ignores a key that comes just as its list opens
    await page.keyboard.press("Tab");
    for (const key of ["Enter", "Tab", "Space"]) await page.keyboard.press(key);
    assert.equal(await typed(), "s d0 PressureExternal\n   ");
    const colours = await page
      .locator(".cm-line")
      .first()
      .locator("span")
      .evaluateAll((spans) => spans.map((span) => getComputedStyle(span).color));
    assert.ok(new Set(colours).size >= 2);
    assert.equal(await running(), "move r1 1");
  });

  await t.test("keeps a draft through a click on the map, a pin or a tab, Escape and a reload", async () => {
    await write("# draft");
    const leavings = [
      () => page.locator(".map").click(),
      () => inspector.getByRole("button", { name: "store" }).click(),
      () => viewer.button("Station").click(),
      async () => {
        await box.press("Escape");
        await page.locator(".map").press("Escape");
      },
      () => page.reload(),
    ];
    for (const leave of leavings) {
      await leave();
      await box.waitFor({ state: "detached" });
      await viewer.expectState("Paused");
      await viewer.find("chip");
      await eventually(async () => assert.equal(await typed(), "# draft"));
    }
  });

  await t.test("reads a file as atmosctl does", async () => {
    const marked = Buffer.from('\uFEFFmove r4 HASH("Küche €")\r\n');
    const file = writeScratch("old.ic10", Buffer.concat([marked, Buffer.from('move r5 HASH("Küche \x80")', "latin1")]));
    await page.locator("input[type=file]").setInputFiles(writeScratch("wide.ic10", Buffer.from("yield", "utf16le")));
    await viewer.expectText(".script-editor .problem", /UTF-16/);
    await page.locator("input[type=file]").setInputFiles(file);
    await eventually(async () => assert.match(await typed(), /^move r4/));
    await viewer.button("Load script").click();
    await eventually(async () => {
      if (await viewer.button("Load anyway").isVisible()) await viewer.button("Load anyway").click();
      assert.ok(await viewer.button("Edit").isVisible());
    });
    execFileSync(join(BUILD_DIR, "bin/atmosctl"), ["--state", server.state, "program", "twin", file]);
    await server.call("step", 1);
    const [ours, theirs] = await Promise.all(["chip", "twin"].map((name) => server.call("inspect", name)));
    assert.notEqual(ours.r5, 0);
    assert.deepEqual([ours.source, ours.r4, ours.r5], [theirs.source, theirs.r4, theirs.r5]);
  });

  viewer.assertNoProblems();
});
