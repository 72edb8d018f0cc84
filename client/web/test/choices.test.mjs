// What the viewer decides by itself: where to open, the colour scale, how fast to follow, and what to remember.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSources } from "./support.mjs";

const { Catalogue, History, HISTORY_TICKS, openingLevel, Pace, PRESSURE, Scale, stationBox } = await importSources(
  ...["world/catalogue", "world/history", "map/opening", "map/shading", "net/pace"],
);

const catalogueOf = (entries) =>
  new Catalogue(
    new Map(
      entries.map((entry, id) => [entry.kind === "world" ? "world" : `n${id}`, { id, target: `n${id}`, ...entry }]),
    ),
  );

test("the map opens where the devices are, not on a larger cave or a far outpost", () => {
  const lights = Array.from({ length: 120 }, (_, x) => ({ kind: "thing", type: "light", at: [x % 12, 3, 2] }));
  const catalogue = catalogueOf([
    { kind: "room", from: [-40, -9, -40], to: [39, -6, 39], cells: 25600 },
    { kind: "room", from: [0, 3, 0], to: [11, 4, 7], cells: 192 },
    { kind: "room", from: [700, 3, 700], to: [701, 3, 701], cells: 4 },
    ...lights,
  ]);
  assert.equal(openingLevel(catalogue), 3);
  assert.deepEqual(stationBox(catalogue, 3).flat(), [0, 3, 0, 11, 4, 7]);
});

test("a world with no rooms or things opens on its bounds", () => {
  const catalogue = catalogueOf([{ kind: "world", from: [0, 8, 0], to: [7, 12, 3] }]);
  assert.equal(openingLevel(catalogue), 10);
  assert.deepEqual(stationBox(catalogue, 10).flat(), [0, 8, 0, 7, 12, 3]);
});

test("a type that the viewer has never met is known by its traits and ports, whatever its name", () => {
  const info = (traits, ports, slots = []) => ({ traits, ports, slots });
  const type_info = {
    hatchway: info(["door"], ["power", "data"]),
    trap_door_pump: info(["vent"], ["duct", "power"], ["chip"]),
    still: info([], ["feed", "vessel"]),
  };
  const still = { kind: "thing", type: "still", at: [0, 0, 0], feed: "brine" };
  const catalogue = catalogueOf([still, { kind: "world", types: ["none", ...Object.keys(type_info)], type_info }]);
  const types = [1, 2, 3].map((number) => catalogue.structureType(number));
  const seen = types.map((type) => `${type.icon} ${type.is("door")} ${type.holdsChip}`);
  assert.deepEqual(seen, ["door true false", "fan false true", "tank false false"]);
  assert.deepEqual(catalogue.networksOf(catalogue.members("brine")[0]), [["feed", "brine"]]);
});

test("the scale ignores a gas store, and does not follow a room down as it drains", () => {
  const cells = (...groups) => Float32Array.from(groups.flatMap(([count, kpa]) => Array(count).fill(kpa)));
  const scale = new Scale(PRESSURE);
  scale.widen(cells([80, 101], [20, 30000]));
  assert.deepEqual(scale.range, [0, 120]);
  scale.widen(cells([100, 3]));
  assert.deepEqual(scale.range, [0, 120]);
  scale.widen(cells([100, 30000]));
  assert.deepEqual(scale.range, [0, 30000]);
});

test("ticks are skipped when the server is fast or its frames are heavy, and never while it is paused", () => {
  const pace = new Pace();
  assert.deepEqual([pace.adjust(20), pace.every], [false, 1]);
  assert.deepEqual([pace.adjust(1000), pace.every], [true, 50]);
  for (let frame = 0; frame < 100; frame++) pace.deltaTook(35);
  assert.deepEqual([pace.adjust(20), pace.every], [true, 4]);
  assert.deepEqual([pace.adjust(0), pace.every], [true, 1]);
});

test("history holds a step as a step, stays bounded, and forgets what is undone", () => {
  const history = new History();
  for (let tick = 10; tick <= 30; tick++) {
    history.advance(tick);
    if (tick === 20) history.record("door", "Open", 0, 1);
  }
  assert.deepEqual(history.series("door", "Open", 1).flat(), [10, 19, 20, 30, 0, 0, 1, 1]);

  for (let tick = 31; tick < 10 * HISTORY_TICKS; tick++) {
    history.advance(tick);
    history.record("hab", "Pressure", tick - 1, tick);
  }
  const { length } = history.series("hab", "Pressure", 0)[0];
  assert.ok(length >= HISTORY_TICKS && length < 2 * HISTORY_TICKS);

  const goneBackTo = 10 * HISTORY_TICKS - 50;
  history.advance(goneBackTo);
  const [ticks, values] = history.series("hab", "Pressure", goneBackTo);
  assert.deepEqual([ticks.length, ticks.at(-1), values.at(-1)], [length - 49, goneBackTo, goneBackTo]);

  history.advance(0);
  assert.deepEqual(history.series("hab", "Pressure", 101), [[0], [101]]);
});
