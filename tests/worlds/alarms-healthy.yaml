# A furnace burns, and a greenhouse is breathable for a while by chance. Neither is an alarm.
planet: mars
rooms:
  - {name: greenhouse, from: [0, 0, 0], to: [0, 0, 0], gas: {pressure: 60, mix: {carbon_dioxide: 1}}}
pipes:
  - {name: water, liquid: true, gas: {moles: {water: 100}}}
  - {name: store, volume: 1000}
things:
  - {type: hydroponics_tray, at: [0, 0, 0], pipe: water, slots: [ItemPotato]}
  - {name: vent, type: active_vent, at: [0, 0, 0], pipe: store, logic: {Mode: 1}}
  - {name: furnace, type: furnace, at: [5, 0, 0], gas: {moles: {oxygen: 50, methane: 100}}}
events:
  - {tick: 1, spark: furnace}
  - {tick: 10, inject: [greenhouse, {moles: {oxygen: 80}}]}
  - {tick: 50, set: [vent.On, 1]}
expect:
  - {by: 20, get: furnace.Temperature, min: 1000}
  - {tick: 40, get: greenhouse.RatioOxygen, min: 0.25}
  - {tick: 100, get: greenhouse.Pressure, max: 1}
  - {alarm: none}
