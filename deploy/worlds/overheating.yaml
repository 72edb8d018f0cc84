# A workshop that overheats: docs/find-the-leak.md finds out why.
version: 1
name: overheating
planet: mars
ticks: 1200

rooms:
  - {name: workshop, from: [0, 0, 0], to: [2, 0, 1], gas: air}

pipes:
  - {name: coolant, volume: 400, gas: {pressure: 500 kPa, temperature: 250 K, mix: {carbon_dioxide: 1}}}

cables:
  - {name: annex, supply: 0}

things:
  - {type: wall_heater, name: heater, at: [0, 0, 0], logic: {"On": 1}}
  - {type: light, at: [0, 0, 1], logic: {"On": 1}}
  - {type: light, at: [1, 0, 1], logic: {"On": 1}}
  - {type: light, at: [2, 0, 1], logic: {"On": 1}}
  - {type: wall_cooler, name: cooler, at: [2, 0, 0], pipe: coolant, cable: annex, logic: {"On": 1}}
  - {type: pipe_radiator, at: [5, 0, 0], pipe: coolant}
  - {type: pipe_radiator, at: [6, 0, 0], pipe: coolant}
  - {type: pipe_radiator, at: [7, 0, 0], pipe: coolant}
  - {type: pipe_radiator, at: [8, 0, 0], pipe: coolant}
