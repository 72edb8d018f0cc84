// Roles, proxies, and connections that go wrong.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { decode, encode } from "@msgpack/msgpack";
import { BUILD_DIR, PLAIN_HOST, writeScratch } from "./support.mjs";
import { eventually, serve, Viewer } from "./viewer.mjs";

const OBSERVER_TOKEN = "an+observer/token=of-this-test";

const WORLD = {
  name: "small",
  rooms: [{ name: "hab", from: [0, 0, 0], to: [2, 0, 2], gas: "air" }],
  things: [
    { name: "hatch", type: "door", at: [2, 0, 1], face: "+x" },
    { name: "chip", type: "ic_housing", at: [0, 0, 0], source: "yield\nj 0" },
  ],
};

async function assertNoControls(viewer) {
  for (const [query, title] of [["hatch"], ["chip"], ["1 0 1", "Cell 1, 0, 1"]]) {
    await viewer.find(query, title);
    await viewer.inspector.getByRole("heading", { name: "Fields" }).waitFor();
    const controls = "input, textarea, .switch, .primary, .plain";
    assert.equal(await viewer.inspector.locator(controls).count(), 0, query);
  }
  assert.equal(await viewer.page.locator(".clock").locator("button, select").count(), 0);
}

test("without the admin token the controls are absent, and a token added later brings them", async (t) => {
  const server = await serve(t, WORLD);
  const viewer = await Viewer.open(t, server.url);
  await viewer.expectState("Live");
  await assertNoControls(viewer);

  await viewer.page.goto(`${server.url}#token=wrong`);
  await viewer.expectText(".toasts", /refused the token/);
  await viewer.expectState("Live");
  await assertNoControls(viewer);

  await viewer.page.goto(server.adminUrl);
  await viewer.button("Pause").waitFor();
  await viewer.button("Build wall").first().waitFor();
  assert.equal(await viewer.page.locator(".refusal").count(), 0);

  await viewer.page.goto(`${server.url}#token=wrong`);
  await viewer.expectText(".toasts", /one before it still holds/);
  await viewer.page.reload();
  await viewer.button("Pause").waitFor();
  viewer.assertNoProblems();
});

test("a user of each role is let in by link, on a server that keeps strangers out", async (t) => {
  const server = await serve(t, WORLD, "--observer-token-file", writeScratch("observer.token", OBSERVER_TOKEN));
  const ctl = (...words) =>
    execFileSync(`${BUILD_DIR}/bin/atmosctl`, ["--state", server.state, ...words], { stdio: "pipe" }).toString();
  for (const role of ["observer", "player", "builder", "admin"]) {
    const viewer = await Viewer.open(t, ctl("invite", `a-${role}`, role).trim());
    await viewer.expectState("Live");
    ctl("announce", "<b>hello</b>");
    await viewer.find("hatch");
    assert.match(ctl("who"), new RegExp(`name: a-${role}, role: ${role}, connections: 1`));
    viewer.assertNoProblems();
  }
});

/** Passes on what is under `prefix`, without it, as a web server in front of atmosd does. */
async function startProxy(t, prefix, backend) {
  const target = (incoming) => {
    const [host, port] = backend().split(":");
    return incoming.url.startsWith(prefix) && { host, port, path: incoming.url.slice(prefix.length - 1) };
  };
  const proxy = createServer((incoming, outgoing) => {
    if (!target(incoming)) return outgoing.writeHead(404).end();
    const answered = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    request({ ...target(incoming), headers: incoming.headers, agent: false }, answered).end();
  });
  proxy.on("upgrade", (incoming, socket) => {
    if (!target(incoming)) return socket.destroy();
    const { host, port, path } = target(incoming);
    const upstream = connect(port, host);
    const headers = Object.entries(incoming.headers).map((header) => `${header.join(": ")}\r\n`);
    upstream.write(`GET ${path} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.pipe(upstream).pipe(socket);
    socket.on("error", () => upstream.destroy());
    upstream.on("error", () => socket.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return `http://${PLAIN_HOST}:${proxy.address().port}${prefix}`;
}

test("it works on plain http, under a proxy's path, with an observer token", async (t) => {
  const url = await startProxy(t, "/bases/moon/", () => server.http);
  const tokenFile = writeScratch("observer.token", OBSERVER_TOKEN);
  const server = await serve(t, WORLD, "--public-url", url, "--observer-token-file", tokenFile);

  const asked = await Viewer.open(t, url);
  assert.equal(await asked.page.evaluate("isSecureContext"), false);
  for (const wrong of ["x".repeat(5000), "wrong"]) {
    await asked.page.getByLabel("Token").fill(wrong);
    await asked.button("Connect").click();
    await asked.expectText(".token-prompt", /refused that token/);
  }
  await asked.page.getByLabel("Token").fill(OBSERVER_TOKEN);
  await asked.button("Connect").click();
  await asked.expectState("Live");
  assert.equal(await asked.page.locator(".refusal").count(), 0);
  await assertNoControls(asked);
  asked.assertNoProblems();

  const linked = await Viewer.open(t, `${url}#token=${OBSERVER_TOKEN}`);
  await linked.expectText(".overview", /hab\s+101\.3\d kPa/);
  linked.assertNoProblems();
});

test("the prompt for a token tries again by itself, and keeps what is being typed", async (t) => {
  const server = await serve(t, WORLD, "--observer-token-file", writeScratch("observer.token", OBSERVER_TOKEN));
  const viewer = await Viewer.open(t, server.url);
  await viewer.page.getByLabel("Token").fill("half");
  const { length } = viewer.addresses;
  await eventually(() => assert.ok(viewer.addresses.length > length + 1));
  await viewer.page.keyboard.type(" typed");
  assert.equal(await viewer.page.getByLabel("Token").inputValue(), "half typed");

  await server.replaceWith(server.options[0]);
  await viewer.expectState("Live");
  viewer.assertNoProblems();
});

test("with site storage blocked, the page and its token still work", async (t) => {
  const server = await serve(t, WORLD);
  const blockStorage = () => {
    const get = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    for (const area of ["localStorage", "sessionStorage"]) Object.defineProperty(window, area, { get });
  };
  const viewer = await Viewer.open(t, server.adminUrl, { prepare: (page) => page.addInitScript(blockStorage) });
  await viewer.button("Light or dark").click();
  assert.equal(await viewer.page.locator("html").getAttribute("data-theme"), "dark");
  await viewer.find("chip");
  await viewer.button("Edit").click();
  await viewer.page.getByLabel("Script text").pressSequentially("# a draft");
  await viewer.find("hatch");
  await viewer.find("chip");
  await viewer.expectText(".cm-content", /# a draft/);
  viewer.assertNoProblems();
});

test("a frame that fails its hash is not shown, and a new snapshot is taken", async (t) => {
  const server = await serve(t, WORLD);
  let isAltering = false;
  const prepare = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) =>
      socket.connectToServer().onMessage((bytes) => {
        const [, method, parameters] = decode(bytes);
        if (!isAltering || method !== "delta") return socket.send(bytes);
        const altered = { ...parameters[0], state: { hab: { Pressure: 777 } } };
        socket.send(Buffer.from(encode([2, method, [altered]])));
      }),
    );
  const viewer = await Viewer.open(t, server.url, { prepare });
  await viewer.expectText(".overview", /hab\s+101\.3\d kPa/);

  isAltering = true;
  await viewer.expectText(".banner", /failed its hash/);
  await viewer.page.mouse.move(300, 300);
  await viewer.page.keyboard.press("t");
  await viewer.page.evaluate(() => new Promise(requestAnimationFrame));
  assert.doesNotMatch(await viewer.page.locator(".overview").innerText(), /777/);
  isAltering = false;
  const tick = await viewer.tick();
  await eventually(async () => assert.ok((await viewer.tick()) > tick + 1));
  await viewer.expectState("Live");
  viewer.assertNoProblems();
});
