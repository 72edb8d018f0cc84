# A world that boils, freezes, burns and bursts, for the pinned hash.
planet: mars
seed: 20270104
rooms:
  - {name: store, from: [0, 0, 0], to: [3, 1, 2], gas: {pressure: 60, mix: {methane: 2, hydrogen: 1, oxygen: 2, nitrogen: 3}}}
  - {name: hab, from: [6, 0, 0], to: [11, 2, 3], gas: air}
  - {name: cellar, from: [14, 0, 0], to: [15, 0, 1], gas: {temperature: 150, moles: {nitrogen: 300, carbon_dioxide: 40}}}
cells:
  - {at: [8, 0, 1], gas: {temperature: 370, moles: {water: 400, nitrogen: 260}}}
pipes:
  - {name: boiler, volume: 200, gas: {temperature: 500, moles: {water: 150, liquid_alcohol: 20}}}
  - {name: fuel, volume: 20, gas: {temperature: 330, moles: {methane: 300, nitrous_oxide: 30, ozone: 90}}}
things:
  - {type: wall_heater, at: [0, 0, 0], logic: {On: 1}}
  - {type: wall_heater, at: [11, 0, 3], logic: {On: 1}}
  - {type: pipe, at: [7, 1, 1], pipe: boiler}
  - {type: pipe, at: [20, 0, 0], pipe: fuel}
  - {type: pipe, at: [21, 0, 0], pipe: fuel}
  - type: ic_housing
    at: [6, 0, 0]
    source: |
      add r0 r0 1
      sin r1 r0
      pow r2 r0 r1
      atan2 r3 r1 r2
      log r4 r2
      add r5 r3 r4
      add r6 r6 r5
      yield
      j 0
