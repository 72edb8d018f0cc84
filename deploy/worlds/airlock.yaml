# A two-vent airlock on Mars, taken out and back ten times. Run it with `atmosd run airlock.yaml`.
planet: mars

rooms:
  - {name: hab, from: [0, 0, 0], to: [4, 1, 4], gas: air}
  - {name: lock, from: [5, 0, 2], to: [5, 0, 2], gas: air}

pipes:
  - {name: inner-line, volume: 70, gas: air}
  - {name: outer-line, volume: 70}

things:
  - {name: inner, type: airlock, at: [5, 0, 2], face: -x}
  - {name: outer, type: airlock, at: [5, 0, 2], face: +x}
  - {name: inner-vent, type: active_vent, at: [5, 0, 2], pipe: inner-line}
  - {name: outer-vent, type: active_vent, at: [5, 0, 2], pipe: outer-line}
  - {type: passive_vent, at: [2, 0, 2], pipe: inner-line}
  - {type: passive_vent, at: [7, 0, 4], pipe: outer-line}
  - {name: sensor, type: gas_sensor, at: [5, 0, 2]}
  - {name: cycle, type: button, at: [5, 0, 2]}
  - name: controller
    type: ic_housing
    at: [4, 0, 2]
    script: airlock.ic10
    pins: {d0: inner, d1: outer, d2: inner-vent, d3: outer-vent, d4: sensor, d5: cycle}

events:
  - {tick: 10, every: 200, press: cycle}  # out
  - {tick: 110, every: 200, press: cycle} # and in again

expect:
  # Never both doors open.
  - {ticks: [0, 2000], get: inner.Open, is: 0, when: {get: outer.Open, is: 1}}
  # Neither opens against the pressure.
  - {ticks: [0, 2000], get: lock.Pressure, max: 3, when: {get: outer.Open, is: 1}}
  - {ticks: [0, 2000], get: lock.Pressure, min: 99, when: {get: inner.Open, is: 1}}
  # It goes out and comes back, the tenth time as it did the first.
  - {by: 100, get: outer.Open, is: 1}
  - {from: 110, by: 200, get: inner.Open, is: 1}
  - {from: 1810, by: 1900, get: outer.Open, is: 1}
  - {tick: 2000, get: inner.Open, is: 1}
  # Under 1% of the gas is lost, and no Martian air gets in.
  - {tick: 0, get: hab.TotalMoles, is: 16629, within: 1}
  - {tick: 2000, get: hab.TotalMoles, min: 16463}
  - {tick: 2000, get: hab.RatioCarbonDioxide, max: 0.000001}
