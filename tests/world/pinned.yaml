# A little of everything that a tick does, for the pinned hash: a plume, liquid, rock, rare gases, jitter and a chip.
planet: vulcan
seed: 20270102
rules: {heat: false, phase_change: false, fire: false, damage: false}
rooms:
  - {name: hab, from: [-2, 0, -2], to: [3, 1, 2], gas: air}
  - {name: lab, from: [4, 0, 0], to: [6, 0, 2], gas: {pressure: 300, temperature: 500, mix: {helium: 1, ozone: 2}}}
cells:
  - {at: [0, 0, 0], volume: 2500}
pipes:
  - {name: line, volume: 70}
  - {name: store, volume: 500}
things:
  - {type: passive_vent, at: [1, 0, 1], pipe: line, height: 0.1}
  - {type: passive_vent, at: [12, 0, 1], pipe: line}
  - {name: pump, type: volume_pump, at: [1, 0, 1], input: line, output: store, logic: {On: 1}}
  - {name: hatch, type: door, at: [3, 0, 1], face: +x}
  - {type: force_field_door, at: [-2, 0, 0], face: -x, logic: {Open: 0}}
  - type: ic_housing
    at: [0, 1, 0]
    pins: {d0: pump}
    source: "rand r0\nmul r0 r0 10\ns d0 Setting r0\nyield\nj 0"
events:
  - {tick: 5, set: [hatch.Open, 1]}
  - {tick: 10, inject: [cell/2/1/0, {moles: {water: 20000}}]}
  - {tick: 60, remove: face/6/0/1/+x}
ticks: 120
