// Several people in one world.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "@msgpack/msgpack";
import { eventually, serve, Viewer } from "./viewer.mjs";

const WORLD = {
  name: "shared",
  rooms: [{ name: "hab", from: [0, 0, 0], to: [2, 0, 2], gas: "air" }],
  things: [
    { name: "hatch", type: "door", at: [2, 0, 1], face: "+x" },
    { name: "lever", type: "lever", at: [1, 0, 0] },
    { name: "chip", type: "ic_housing", at: [0, 0, 0], source: "yield\nj 0" },
  ],
};

test("an admin and a player share a world", async (t) => {
  // No tick comes in this test but by a step, so all that is seen came in the frame that follows a command.
  const server = await serve(t, WORLD, "--rate", "0.001");
  const admin = await Viewer.open(t, server.adminUrl);
  const deed = (text) => admin.page.locator(".deeds li", { hasText: text });
  let player;

  await t.test("the admin invites a player, and each sees who is here", async () => {
    await admin.button("People").click();
    await admin.page.getByLabel("Name", { exact: true }).fill("ana");
    await admin.button("Invite").click();
    player = await Viewer.open(t, await admin.page.getByLabel("Link for ana").inputValue());
    await admin.expectText(".here", /ana\s+player/);
    await admin.page.getByLabel("Name", { exact: true }).fill("ana");
    await admin.button("Invite").click();
    await admin.expectText(".sections [role=alert]", /ana/);
    await player.button("People").click();
    await player.expectText(".here", /ana \(you\)/);
    assert.equal(await player.page.locator(".sections form, .clock button").count(), 0);
  });

  await t.test("a player has the controls of a player, and a builder those of a builder", async () => {
    const controls = async (viewer, query, title) => {
      await viewer.find(query, title);
      await viewer.inspector.getByRole("heading", { name: "Fields" }).waitFor();
      const all = viewer.inspector.locator("input, .switch, .primary, .plain, h3 .link");
      return all.evaluateAll((found) => found.map((control) => control.ariaLabel ?? control.textContent).join(" "));
    };
    assert.match(await controls(player, "chip"), /^Edit /);
    assert.equal(await controls(player, "mains"), "");
    assert.equal(await controls(player, "1 0 1", "Cell 1, 0, 1"), "");
    const atDoor = await controls(player, "hatch");
    assert.match(atDoor, /^Press .*Open/);
    assert.doesNotMatch(atDoor, /BuildState|Remove/);

    const builder = await Viewer.open(t, `${server.url}#token=${await server.call("add_user", "bo", "builder")}`);
    await builder.expectState("Live");
    assert.match(await controls(builder, "hatch"), /BuildState.*Remove/);
    assert.equal(await builder.page.locator(".clock button").count(), 0);
  });

  await t.test("what one does is seen by the other at once, with their name", async () => {
    await server.call("step", 20);
    await player.inspector.getByRole("switch", { name: "Open" }).click();
    await admin.expectText(".toast.deed", /^ana set hatch.Open to 1/);
    await deed("ana set hatch.Open to 1").waitFor();
    await admin.page.keyboard.press("Escape");
    await admin.page.keyboard.press("Escape");
    await admin.expectText(".overview", /hatch\s+open/);
    assert.equal(await player.page.locator(".toast.deed").count(), 0);
  });

  await t.test("an announcement reaches everyone, as text", async () => {
    await admin.button("People").click();
    await admin.page.getByLabel("Announcement").fill("<b>back soon</b>");
    await admin.button("Send").click();
    await player.expectText(".toast.announcement", /^admin: <b>back soon<\/b>/);
  });

  await t.test("the admin rewinds to before a command, and undoes that", async () => {
    await server.call("step", 10);
    admin.page.on("dialog", (dialog) => dialog.accept());
    await deed("hatch.Open").getByRole("button", { name: "Rewind to before this" }).click();
    await player.inspector.getByRole("switch", { name: "Open", checked: false }).waitFor();
    await deed(/hatch.Open.*undone/).waitFor();
    assert.equal(
      await deed("hatch.Open")
        .getByRole("button", { name: /^Rewind/ })
        .count(),
      0,
    );

    await admin.button("Undo").click();
    await player.inspector.getByRole("switch", { name: "Open", checked: true }).waitFor();
    await deed("hatch.Open")
      .getByRole("button", { name: /^Rewind/ })
      .waitFor();
    await deed(/rewound.*undone/).waitFor();
  });

  await t.test("one who is kicked is told, and stays away", async () => {
    await server.call("kick", "ana");
    await player.expectText(".banner", /Reload the page/);
    await eventually(async () => assert.doesNotMatch(await admin.page.locator(".here").innerText(), /ana/));
    await player.expectState("Disconnected");
  });
  admin.assertNoProblems();
  player.assertNoProblems();
});

test("a command that is cut off is applied once, and never to another world", async (t) => {
  const server = await serve(t, WORLD, "--paused");
  let cut;
  const prepare = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) => {
      const upstream = socket.connectToServer();
      let isDeaf = false;
      upstream.onMessage((bytes) => isDeaf || socket.send(bytes));
      socket.onMessage(async (bytes) => {
        const cutting = decode(bytes)[2] === "once" && cut;
        if (!cutting) return upstream.send(bytes);
        cut = undefined;
        isDeaf = true;
        await cutting(() => upstream.send(bytes));
        await socket.close();
      });
    });
  const viewer = await Viewer.open(t, server.adminUrl, { prepare });
  const pressCount = async () => (await server.call("history")).length;
  const press = async (cutting) => {
    cut = cutting;
    await viewer.button("Press").click();
    await eventually(() => assert.equal(cut, undefined));
  };
  await viewer.expectState("Paused");
  await viewer.find("lever");

  // Its reply is lost. The next press is lost on the way, and follows the first's repeat on the same connection.
  await press(async (send) => {
    send();
    await eventually(async () => assert.equal(await pressCount(), 1));
  });
  await viewer.inspector.getByRole("switch", { name: "Open", checked: true }).waitFor();
  await press(() => {});
  await viewer.inspector.getByRole("switch", { name: "Open", checked: false }).waitFor();
  assert.equal(await pressCount(), 2);
  assert.equal(await viewer.page.locator(".refusal").count(), 0);

  await press(async () => {
    await server.stop("SIGKILL");
    await server.start("--fresh");
  });
  await viewer.expectText(".refusal", /not known whether/);
  assert.equal(await pressCount(), 0);
  viewer.assertNoProblems();
});
