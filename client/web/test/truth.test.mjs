// The viewer shows nothing that is not so: across restarts, failed commands and odd geometry.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, imitating, serve, Viewer } from "./viewer.mjs";

const leakyWorld = (name) => ({
  name,
  rooms: [{ name: "hab", from: [0, 0, 0], to: [4, 0, 4], gas: "air" }],
  things: [{ name: "hatch", type: "door", at: [4, 0, 0], face: "+x" }],
  events: [{ tick: 0, every: 1, inject: ["hab", { pressure: 0.1 }] }],
});

test("plots and notices belong to the world on show", async (t) => {
  const server = await serve(t, leakyWorld("first"), "--paused");
  const viewer = await Viewer.open(t, server.adminUrl);
  const { page } = viewer;
  const expectPlot = (span) => page.getByRole("img", { name: `Pressure from ${span}` }).waitFor();
  const expectNoticeCount = (count) => viewer.expectText("nav", new RegExp(`Notices\\s*${count}$`));
  const causeNotice = () => server.call("set", "hatch.On", 0);
  await viewer.expectState("Paused");
  await viewer.find("hab");

  await t.test("a killed server that comes back earlier keeps the past up to there", async () => {
    await causeNotice();
    await server.call("step", 60);
    await server.call("save");
    const earlier = server.copyState();
    await server.call("step", 90);
    await expectPlot("0:00 to 1:15");
    await viewer.button("Dismiss").click();
    await server.stop("SIGKILL");
    server.state = earlier;
    await server.start();
    await expectPlot("0:00 to 0:30");
    await expectNoticeCount(1);
    assert.equal(await page.locator(".toast").count(), 0);
  });

  await t.test("a rewind drops plots and notices, says so, and leaves the view where it is", async () => {
    await viewer.button("Level up").click();
    await server.call("rewind", 40);
    await expectPlot("0:20 to 0:20");
    await viewer.expectText(".toast", /rewound to tick 40/);
    assert.equal(await page.getByLabel("Level", { exact: true }).inputValue(), "1");
    await viewer.button("Dismiss").click();
    await server.call("step", 20);
    await expectPlot("0:20 to 0:30");
  });

  await t.test("another world of the same name has no past either", async () => {
    const other = await serve(t, leakyWorld("first"), "--paused");
    await other.call("step", 400);
    await other.stop();
    await server.stop("SIGKILL");
    Object.assign(server, { state: other.state, options: other.options });
    await server.start();
    await expectPlot("3:20 to 3:20");
    await expectNoticeCount("");
  });

  await t.test("another world has no past, though it is at a later tick", async () => {
    const other = await serve(t, leakyWorld("second"), "--paused");
    await other.call("step", 400);
    await other.stop();
    await server.stop("SIGKILL");
    Object.assign(server, { state: other.state, options: other.options });
    await server.start();
    await viewer.expectText("h1", /^second$/);
    await expectPlot("3:20 to 3:20");
    await expectNoticeCount("");
  });

  await t.test("a fresh start is a new world, even from tick 0", async () => {
    await server.replaceWith(server.options[0], "--paused");
    await expectPlot("0:00 to 0:00");
    await causeNotice();
    await expectNoticeCount(1);
    await viewer.button("Level up").click();
    await server.stop();
    await server.start("--fresh");
    await expectNoticeCount("");
    await eventually(async () => assert.equal(await page.getByLabel("Level", { exact: true }).inputValue(), "0"));
  });

  viewer.assertNoProblems();
});

const WORLD = {
  name: "works",
  rooms: [
    { name: "hab", from: [0, 0, 0], to: [4, 0, 4], gas: { pressure: 30 } },
    { name: "loft", from: [6, 1, 0], to: [6, 1, 0], gas: { pressure: 30 }, walls: false },
    { name: "vault", from: [0, 4, 0], to: [4, 4, 4], gas: { pressure: 9000 } },
  ],
  pipes: [{ name: "feed", volume: 100, gas: "air" }, { name: "clean" }, { name: "dirty" }],
  things: [
    { name: "hatch", type: "door", at: [4, 0, 0], face: "+x" },
    { name: "store", type: "memory", at: [4, 0, 4] },
    { name: "counter", type: "memory", at: [3, 0, 4] },
    {
      name: "chip",
      type: "ic_housing",
      at: [2, 0, 4],
      pins: { d0: "counter" },
      source: "add r0 r0 1\ns d0 Setting r0\nyield\nj 0",
    },
    { name: "check", type: "one_way_valve", at: [0, 0, 0], input: "clean", output: "dirty" },
    {
      name: "scrubber",
      type: "filtration",
      at: [1, 0, 0],
      input: "feed",
      output: "clean",
      waste: "dirty",
      filters: ["carbon_dioxide", "pollutant"],
    },
    { type: "frame", at: [6, 0, 0] },
    { type: "wall", at: [6, 1, 0], face: "+x", build_state: 0 },
  ],
};

test("controls and readings", async (t) => {
  const server = await serve(t, WORLD, "--paused");
  let isCut = false;
  // A link that dies is not noticed until something is sent on it.
  const prepare = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) => {
      const upstream = socket.connectToServer();
      socket.onMessage((bytes) => {
        if (isCut && /rate|set/.test(bytes.toString("latin1"))) socket.close();
        else upstream.send(bytes);
      });
    });
  const viewer = await Viewer.open(t, server.adminUrl, { prepare });
  const { page, inspector } = viewer;
  const setting = inspector.getByRole("textbox", { name: "Setting" });
  const expectValue = (input, value) => eventually(async () => assert.equal(await input.inputValue(), value));
  await viewer.expectState("Paused");

  await t.test("lists say what a one-way valve and a filtration unit do, and what a network holds", async () => {
    await viewer.expectText(".overview", /check\s+always on/);
    await viewer.expectText(".overview", /scrubber\s+off\s+Filters carbon dioxide, pollutant/);
    await viewer.expectText(".overview", /feed\s+101\.3\d kPa\s+Nitrogen 79%, oxygen 21%\s+Joins scrubber/);
    await viewer.expectText(".overview", /clean\s+0 kPa\s+Empty\s+Joins check, scrubber/);
    await viewer.find("check");
    await viewer.expectText(".remark", /whatever On/);
    await viewer.find("scrubber");
    await viewer.expectText(".inspector .facts", /Waste\s+dirty.*Filters\s+Carbon dioxide, Pollutant/s);
  });

  await t.test("a rate or a value that never arrived does not stay on show", async () => {
    isCut = true;
    await page.getByLabel("Rate").selectOption("20");
    await expectValue(page.getByLabel("Rate"), "2");
    await viewer.expectState("Paused");
    await viewer.find("store");
    await setting.fill("77");
    await setting.press("Enter");
    await expectValue(setting, "0");
    await viewer.expectState("Paused");
    isCut = false;
  });

  await t.test("the scale of one level is not stretched by another, and its ends are typed in any order", async () => {
    const [low, high] = ["Low", "High"].map((end) => page.getByLabel(`${end} end of the scale`));
    const level = page.getByLabel("Level", { exact: true });
    await expectValue(high, "30");
    await level.selectOption("4");
    await expectValue(high, "10000");
    await level.selectOption("0");
    await expectValue(high, "30");

    for (const [end, text] of [
      [low, "60"],
      [high, "100"],
      [low, ""],
    ]) {
      await end.press("Control+a");
      await end.press("Delete");
      await end.pressSequentially(text);
      await end.press("Enter");
    }
    await expectValue(low, "60");
    await viewer.button("Temperature").click();
    await viewer.expectText(".legend .title", /Temperature/);
    await viewer.button("Pressure").first().click();
    await expectValue(high, "100");
    await expectValue(low, "60");
    await viewer.button("Refit").click();
    await expectValue(high, "30");
  });

  await t.test("a solid frame holds no gas and seals a floor, and an unfinished wall says that it leaks", async () => {
    await viewer.find("6 0 0", "Cell 6, 0, 0");
    await viewer.expectText(".remark", /solid, and holds no gas/);
    assert.doesNotMatch(await inspector.innerText(), /Pressure|kPa/);
    await viewer.find("6 1 0", "Cell 6, 1, 0");
    await viewer.expectText('.face[aria-label="-y"]', /Sealed by frame/);
    await viewer.expectText('.face[aria-label="+x"]', /Wall, unfinished: leaks/);
    await viewer.expectText('.face[aria-label="-x"]', /Open/);
  });

  await t.test("a double click builds a wall and leaves it", imitating("a slow double click"), async () => {
    const button = inspector.getByRole("group", { name: "-x" }).locator(".plain");
    await button.hover();
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await button.getByText("Remove wall").waitFor();
    }
    await viewer.button("Step one tick").click();
    await viewer.expectText(".tick", /^tick 1$/);
    assert.equal(await server.call("get", "face/6/1/0/-x.CanAirPass"), 0);
  });

  await t.test("a field that a script is changing holds still while it is selected", async () => {
    await viewer.find("counter");
    await setting.selectText();
    await server.call("step", 51 - (await server.call("status")).tick);
    await viewer.expectText(".figure", /^51$/);
    await page.keyboard.type("5");
    await page.keyboard.press("Enter");
    await eventually(async () => assert.equal(await server.call("get", "counter.Setting"), 5));
    await server.call("step", 1);
    await expectValue(setting, "52");
    await page.keyboard.type("6");
    await expectValue(setting, "6");
  });

  await t.test("between slow ticks, a switch shows its new state and a second click undoes the first", async () => {
    await server.call("rate", 0.001);
    await server.call("resume");
    await viewer.find("hatch");
    for (const checked of [true, false]) {
      await inspector.getByRole("switch", { name: "Lock" }).click();
      await inspector.getByRole("switch", { name: "Lock", checked }).waitFor();
      assert.equal(await server.call("get", "hatch.Lock"), Number(checked));
    }
  });

  viewer.assertNoProblems();
});
