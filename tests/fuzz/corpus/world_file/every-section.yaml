version: 1
name: seed
planet: mars
seed: 3
rules: {off_cuts_power: true}
solids: [{from: [-2, -1, -2], to: [4, -1, 4]}]
rooms:
  - {name: hab, from: &origin [0, 0, 0], to: [1, 0, 1], gas: {pressure: 1 bar, temperature: 20 C, mix: {oxygen: 21%}}}
  - {name: pond, cells: [[3, 0, 0], [3, 1, 0]], walls: false, gas: {moles: {water: 900, helium: 2}}}
cells: [{at: *origin, volume: 600, gas: air}]
pipes: [{name: line, volume: 70, gas: planet}]
cables: [{name: feed, supply: 2 kW}]
rockets: [{name: lifter, state: Launching, speed: 2}]
things:
  - &vent {name: port, type: passive_vent, at: *origin, pipe: line, height: 0.5}
  - {<<: *vent, name: rider, rocket: lifter, id: 9}
  - {type: crew_module, at: [0, 3, 0], rocket: lifter, gas: air}
  - {type: arm_dock, at: *origin, vent: port, logic: {ArmState: Down}}
  - {name: field, type: force_field_door, at: *origin, face: -x, cable: feed, fluctuates: false, logic: {On: 1}}
events:
  - {tick: 1, every: 1, inject: [cell/0/0/0, air]}
  - {tick: 1, set: [feed.Supply, 0]}
  - {tick: 1, damage: [face/0/0/0/+y, 100]}
  - {tick: 2, spawn: {type: frame, at: [1, 0, 1], build_state: 2}}
  - {tick: 2, press: field}
  - {tick: 2, remove: thing/9}
expect:
  - {ticks: [0, 3], get: hab.Pressure, is: 5, within: 1, when: {get: world.Tick, max: 1}}
  - {by: 3, from: 1, get: field.Power, min: 0}
ticks: 3
