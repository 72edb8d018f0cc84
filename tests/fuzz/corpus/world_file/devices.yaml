rooms: [{name: r, from: [0, 0, 0], to: [0, 0, 1], gas: air}]
pipes: [{name: a, volume: 50, gas: air}, {name: b, volume: 10}, {name: c}]
things:
  - {name: chip, type: ic_housing, at: [0, 0, 0], pins: {d0: v}, source: "s d0 On 1\nyield\nj 0"}
  - {name: v, type: active_vent, at: [0, 0, 0], pipe: a, logic: {Mode: 1, PressureExternal: 5 kPa}}
  - {type: filtration, at: [0, 0, 1], input: a, output: b, waste: c, filters: [oxygen], logic: {On: 1}}
  - {type: gas_mixer, at: [0, 0, 1], input: a, input2: b, output: c, logic: {On: true, Setting: 30}}
  - {type: tank, at: [0, 0, 1], pipe: c, volume: 20, gas: {moles: {water: 5}}}
  - {type: generic, at: [0, 0, 1], prefab: StructureBattery, label: One, logic: {Charge: 3}}
events: [{tick: 1, program: [chip, "sb 0 On 1"]}]
