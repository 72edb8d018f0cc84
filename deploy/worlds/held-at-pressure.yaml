# A pump draws gas out of a room all the time, and a script makes up for it from a tank.
rooms:
  - {name: hab, from: [0, 0, 0], to: [2, 0, 2], gas: air}

pipes:
  - {name: supply, volume: 500}
  - {name: intake, gas: air}
  - {name: exhaust}

things:
  - {type: passive_vent, at: [0, 0, 0], pipe: intake}
  - {name: pump, type: volume_pump, at: [0, 0, 0], input: intake, output: exhaust, logic: {Setting: 10, On: 1}}
  - {type: passive_vent, at: [-3, 0, 0], pipe: exhaust}

  - {name: store, type: tank, at: [2, 0, 2], pipe: supply, gas: {pressure: 4 MPa}}
  - {name: vent, type: active_vent, at: [2, 0, 2], pipe: supply}
  - {name: sensor, type: gas_sensor, at: [1, 0, 1]}
  - {name: lamp, type: flashing_light, at: [1, 0, 1]}
  - name: controller
    type: ic_housing
    at: [1, 0, 1]
    script: held-at-pressure.ic10
    pins: {d0: sensor, d1: vent, d2: store, d3: lamp}

expect:
  - {ticks: [0, 14400], get: hab.Pressure, min: 97.5, max: 102} # two hours
  - {by: 600, get: vent.On, is: 1}
  - {ticks: [0, 14400], get: lamp.On, is: 0, when: {get: store.Pressure, min: 2000}}
  - {tick: 14400, get: lamp.On, is: 1}
