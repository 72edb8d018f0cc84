# Rock and finished frames hold no gas, whatever the planet has.
planet: air
solids: [{from: [0, 0, 0], to: [0, 0, 0]}]
things:
  - {type: frame, at: [2, 0, 0]}
  - {type: frame, at: [4, 0, 0], build_state: 0}
expect:
  - {tick: 1, get: cell/0/0/0.Pressure, is: 0}
  - {tick: 1, get: cell/0/0/0.Volume, is: 0}
  - {tick: 1, get: cell/2/0/0.TotalMoles, is: 0}
  - {tick: 1, get: cell/2/0/0.RatioOxygen, is: 0}
  - {tick: 1, get: cell/2/0/0.BuildState, is: 2}
  - {tick: 1, get: cell/4/0/0.Pressure, is: 101.325}
