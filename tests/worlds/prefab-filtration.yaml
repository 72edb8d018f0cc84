# Filters in slots, their wear, the unit's draw, and a chip inside the unit.
rules: {heat: false, phase_change: false, fire: false, damage: false}
pipes:
  - {name: in1, volume: 1000000, gas: {pressure: 5000, temperature: 293.15, mix: {nitrogen: 1}}}
  - {name: out1, volume: 1000000}
  - {name: waste1, volume: 1000000}
  - {name: in2, volume: 100000, gas: {temperature: 293.15, moles: {nitrogen: 10000, pollutant: 5, oxygen: 1000, methane: 1000}}}
  - {name: out2, volume: 100000}
  - {name: waste2, volume: 100000}
  - {name: in3, volume: 1000, gas: {pressure: 2000, mix: {oxygen: 1}}}
  - {name: out3, volume: 1000}
  - {name: waste3, volume: 1000}
things:
  - {name: pair, prefab: StructureFiltration, at: [0, 0, 0], input: in1, output: out1, waste: waste1, logic: {On: 1},
     slots: [{prefab: ItemGasFilterNitrogen, Quantity: 2}, itemgasfilternitrogenm]}
  - {name: many, type: filtration, at: [1, 0, 0], input: in2, output: out2, waste: waste2, logic: {On: 1},
     filters: [pollutant, oxygen, methane]}
  - {name: unpiped, type: filtration, at: [2, 0, 0], input: in2, logic: {On: 1}}
  - {name: lamp, type: light, at: [3, 0, 0]}
  - name: smart
    prefab: StructureFiltration
    at: [3, 0, 0]
    input: in3
    output: out3
    waste: waste3
    slots: [ItemGasFilterOxygenL]
    pins: {d1: lamp}
    logic: {On: 1, Mode: 0}
    source: |
      loop:
      ls r0 db 0 Quantity
      ls r1 db 0 FilterType
      ls r2 db 2 Occupied
      slt r3 r0 10
      s d1 On r3 # the filter is nearly spent
      l r3 db PressureOutput
      slt r3 r3 500
      s db Mode r3
      yield
      j loop
events:
  - {tick: 2, set: [smart/slot/0.Quantity, 5]}
  - {tick: 3, remove: lamp}
  - {tick: 300, remove: pair/slot/1}
  - {tick: 301, insert: [pair/slot/0, ItemGasFilterOxygen]}
expect:
  - {tick: 1, get: out1.TotalMoles, is: 10.6033, within: 0.0001}
  - {tick: 1, get: pair.RequiredPower, is: 110}
  - {tick: 144, get: pair/slot/0.Quantity, is: 2}
  - {tick: 145, get: pair/slot/0.Quantity, is: 1}
  - {tick: 290, get: pair/slot/0.Quantity, is: 0}
  - {tick: 300, get: waste1.TotalMoles, is: 0} # the second filter took over
  - {tick: 301, get: waste1.TotalMoles, min: 10}
  - {tick: 500, get: pair/slot/0.Quantity, is: 100} # it catches nothing, so it does not wear

  - {tick: 1, get: in2.RatioPollutant, is: 0} # a trace goes all at once
  - {tick: 1, get: many.RequiredPower, is: 39.2606, within: 0.001}
  - {tick: 500, get: many/slot/0.FilterType, is: 16}
  - {tick: 500, get: many/slot/1.Quantity, is: 100}
  - {tick: 500, get: waste2.RatioNitrogen, is: 1}
  - {tick: 1, get: unpiped.Error, is: 1}
  - {tick: 1, get: unpiped.RequiredPower, is: 10}

  # Its chip runs while Mode is 0, and starts it. With the lamp gone, the chip's error stops it after three ticks' work.
  - {tick: 1, get: out3.TotalMoles, is: 0}
  - {tick: 1, get: smart.r1, is: 1}
  - {tick: 1, get: smart.r2, is: 1}
  - {tick: 2, get: lamp.On, is: 0}
  - {tick: 4, get: smart.r3, is: 1}
  - {tick: 4, get: smart.Error, is: 1}
  - {tick: 4, get: out3.Pressure, is: 48.7, within: 0.1}
  - {tick: 500, get: out3.Pressure, is: 48.7, within: 0.1}
  - {tick: 500, get: smart.Mode, is: 1}
