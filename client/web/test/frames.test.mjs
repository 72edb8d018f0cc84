// Frames recorded from a real server must decode alike in C and in TypeScript.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { before, test } from "node:test";
import { encode } from "@msgpack/msgpack";
import { BUILD_DIR, importSources, Server, writeScratch } from "./support.mjs";

const { createDecoder, Follower, PackedReader, slotOf } = await importSources(
  "net/decoder",
  "world/replica",
  "world/places",
  "world/packed",
);

// Something of all that a frame can carry, with names that JavaScript's objects treat specially.
const WORLD = {
  name: "frames",
  planet: "mars",
  rooms: [
    { name: "__proto__", from: [-5, -1, -3], to: [-1, 0, 1], gas: { pressure: "40 MPa", temperature: 900 } },
    { name: "constructor", from: [0, 0, 0], to: [3, 1, 2], gas: { moles: { water: 900, helium: 3, ozone: 40 } } },
    { name: "hall", from: [20, 0, 0], to: [219, 3, 199], gas: "air" },
  ],
  solids: [{ from: [-8, -3, -8], to: [8, -2, 8] }],
  cells: [{ at: [1, 0, 1], volume: 1234.5 }],
  pipes: [{ name: "line", volume: 70 }],
  rockets: [{ name: "lifter" }],
  things: [
    { name: "hatch", label: "Schleuse № 1 🚪", type: "door", at: [0, 0, 0], face: "-x" },
    { type: "passive_vent", at: [2, 1, 2], pipe: "line" },
    { name: "rider", type: "passive_vent", at: [8, 0, 0], pipe: "line", rocket: "lifter" },
    { name: "cabinet", type: "window", at: [3, 0, 1], face: "+x" },
  ],
};

const steps = (count) => Array.from({ length: count }, () => ["step", 1]);
const SCRIPT = [
  ["subscribe", { cells: true }],
  ...steps(2),
  ["set", "hatch.Open", 1],
  ["set", "lifter.State", "Launching"],
  ["inject", "cell/70/1/70", { pressure: 5000, mix: { methane: 1 } }],
  ...steps(10),
  ["remove", "cabinet"],
  ["remove", "rider"],
  ["spawn", { type: "frame", at: [1, 1, 1] }],
  ...steps(20),
  ["subscribe", { index: true }],
  ...steps(2),
  [
    "subscribe",
    {
      cells: true,
      region: [
        [-8, -4, -8],
        [11, 3, 7],
      ],
    },
  ],
  ["spawn", { type: "wall", at: [3, 0, 1], face: "+x" }],
  ...steps(40),
];

let recording;

before(async () => {
  const server = await Server.start(WORLD, "--paused");
  const socket = server.connect();
  const chunks = [];
  async function* recorded() {
    for await (const chunk of socket) {
      chunks.push(chunk);
      yield chunk;
    }
  }
  const requests = [["auth", server.token], ...SCRIPT, ["unsubscribe"]];
  const sendNext = () => {
    const [method, ...parameters] = requests.shift();
    socket.write(encode([0, 0, method, parameters]));
    return method;
  };

  // Each request waits for the last one's reply, or for the whole of its snapshot.
  let waitingFor = sendNext();
  for await (const [type, name, first] of createDecoder().decodeStream(recorded())) {
    if (type === 1) assert.equal(first, null, `${waitingFor}: ${first?.message}`);
    const isAnswered = waitingFor === "subscribe" ? name === "snapshot" && !first[0].more : type === 1;
    if (isAnswered && requests.length === 0) break;
    if (isAnswered) waitingFor = sendNext();
  }
  await server.stop();
  recording = Buffer.concat(chunks);
});

const recordedFrames = () =>
  [...createDecoder().decodeMulti(Uint8Array.from(recording))]
    .filter(([type]) => type === 2)
    .map(([, method, [frame]]) => ({ method, frame }));

function decodeInTypeScript(frames) {
  const follower = new Follower();
  const hashes = [];
  for (const { method, frame } of frames)
    if (follower.receive(method, frame)) hashes.push({ tick: follower.replica.tick, hash: follower.replica.hash });
  return { hashes, replica: follower.replica };
}

function decodeInC(cells = []) {
  const words = [writeScratch("frames.bin", recording), ...cells.flat().map(String)];
  const output = execFileSync(join(BUILD_DIR, "tests/decode_frames"), words, { encoding: "utf8" });
  return output.trim().split("\n").map(JSON.parse);
}

test("C and TypeScript reach the same hash after every frame", () => {
  const frames = recordedFrames();
  const { hashes, replica } = decodeInTypeScript(frames);
  assert.ok(
    frames.some(({ frame }) => frame.more),
    "no snapshot came in parts",
  );
  assert.ok(new Set(hashes.map(({ hash }) => hash)).size > 70);
  assert.deepEqual(hashes, decodeInC());
  assert.ok(replica.state.get("__proto__").get("Pressure") > 0);
  assert.equal(replica.index.get("hatch").label, "Schleuse № 1 🚪");
  assert.equal(replica.index.has("rider"), false);
});

test("C and TypeScript read the same gas in every cell", () => {
  const cells = [];
  for (let x = -6; x <= 6; x++) for (let y = -1; y <= 1; y++) for (let z = -4; z <= 3; z++) cells.push([x, y, z]);
  const { replica } = decodeInTypeScript(recordedFrames());
  const samples = cells.map((at) => {
    const [block, slot] = [replica.blockAt(...at), slotOf(...at)];
    if (!block?.isPresent(slot)) return null;
    const shares = Array.from({ length: 28 }, (_, species) => block.share(slot, species));
    return [block.pressure(slot), block.temperature(slot), ...shares];
  });
  assert.ok(
    samples.some((sample) => sample?.slice(15).some(Boolean)),
    "no cell held liquid",
  );
  assert.deepEqual(samples, decodeInC(cells).slice(-cells.length));
});

test("a frame that is altered or missed is caught", () => {
  const chosen = (frames) => frames.findLast(({ frame }) => frame.blocks && frame.state?.line);
  const damages = [
    [/failed its hash/, (frames) => Object.assign(chosen(frames).frame.state.line, { Pressure: 1 })],
    [/failed its hash/, (frames) => Object.assign(chosen(frames).frame, { blocks: undefined })],
    [/cut short/, (frames) => Object.assign(chosen(frames).frame, { blocks: chosen(frames).frame.blocks.slice(0, 4) })],
    [/was missed/, (frames) => frames.splice(-5, 1)],
  ];
  for (const [complaint, damage] of damages) {
    const frames = recordedFrames();
    damage(frames);
    assert.throws(() => decodeInTypeScript(frames), complaint);
  }
});

test("a block that has been emptied is forgotten", async (t) => {
  const server = await Server.start({ name: "bare" }, "--paused");
  const socket = server.connect();
  t.after(() => server.stop());
  socket.write(encode([0, 0, "subscribe", [{ cells: true }]]));
  const follower = new Follower();
  let phase = "subscribing";
  for await (const [type, method, parameters] of createDecoder().decodeStream(socket)) {
    if (type !== 2 || !follower.receive(method, parameters[0])) continue;
    const isHeld = follower.replica.blockAt(40, 0, 40) !== undefined;
    if (phase === "subscribing") {
      phase = "building";
      await server.call("spawn", { type: "wall", at: [40, 0, 40], face: "+x" });
    } else if (phase === "building" && isHeld) {
      phase = "removing";
      await server.call("remove", "face/40/0/40/+x");
    } else if (phase === "removing" && parameters[0].blocks) {
      break;
    }
  }
  assert.equal(phase, "removing");
  assert.deepEqual([...follower.replica.blocksOnLevel(0)], []);
});

test("runs of every width are read", () => {
  for (let width = 0n; width <= 31n; width++) {
    const numbers = Array.from({ length: 13 }, (_, index) => (0x9e3779b9n * BigInt(index + 1)) % 2n ** width);
    const bits = numbers.reduceRight((all, number) => (all << width) | number, 0n);
    const length = Math.ceil((Number(width) * numbers.length) / 8);
    const bytes = Array.from({ length }, (_, index) => Number((bits >> BigInt(8 * index)) & 255n));
    const reader = new PackedReader(Uint8Array.of(Number(width), 9, ...bytes)); // 9 stands for -5
    const read = new Int32Array(numbers.length);
    reader.run(read, numbers.length);
    assert.deepEqual(
      [...read],
      numbers.map((number) => Number(number) - 5),
    );
    assert.ok(reader.done);
  }
});
