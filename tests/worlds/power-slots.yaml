# Area power controls and the solid fuel generator, which work from what is in their slots.
planet: moon
rules: {heat: false}
rooms:
  - {name: hab, from: [0, 0, 0], to: [0, 0, 0], gas: air}
  - {name: shed, from: [2, 0, 0], to: [2, 0, 0], gas: vacuum}
  - {name: freezer, from: [4, 0, 0], to: [4, 0, 0], gas: {pressure: 101.325, temperature: 218.52, mix: {nitrogen: 1}}}
cables:
  - {name: island, supply: 0}
  - {name: fed, supply: 0}
  - {name: plain, supply: 0, rating: 5 kW}
  - {name: heavy, supply: 0, rating: 100 kW}
things:
  - {name: alone, type: area_power_control, at: [0, 0, 0], power: none, power_output: island,
     slots: [{prefab: ItemBatteryCell, Charge: 18000}]}
  - {name: load, type: active_vent, at: [0, 0, 0], cable: island, logic: {On: 1}}
  - {type: active_vent, at: [0, 0, 0], cable: island, logic: {On: 1}}
  - {name: charging, type: area_power_control, at: [0, 0, 0], power_output: fed,
     slots: [{prefab: ItemBatteryCell, Charge: 0}]}
  - {name: lamp, type: light, at: [0, 0, 0], cable: fed, logic: {On: 1}}
  - {name: cold, type: area_power_control, at: [4, 0, 0], power: none, slots: [{prefab: ItemBatteryCell, Charge: 500}]}

  - {type: solid_fuel_generator, at: [9, 0, 0], cable: plain, slots: [{prefab: ItemSolidFuel, Quantity: 5}], logic: {On: 1}}
  - {name: starved, type: battery, at: [9, 0, 0], power: plain}
  - {name: stove, type: solid_fuel_generator, at: [2, 0, 0], cable: heavy, smelted: 1,
     slots: [{prefab: ItemCoalOre, Quantity: 2}], logic: {On: 1}}
  - {name: bank, type: battery, at: [0, 0, 0], power: heavy}
events:
  - {tick: 100, set: [alone/slot/0.Charge, 5000]}
expect:
  - {tick: 0, get: load.Power, is: 1}
  - {tick: 0, get: alone.Mode, is: 1}
  - {tick: 1, get: alone/slot/0.Charge, is: 18000}
  - {tick: 2, get: alone/slot/0.Charge, is: 17800}
  - {tick: 3, get: alone/slot/0.Charge, is: 17600}
  - {tick: 3, get: alone.Mode, is: 2}
  - {ticks: [95, 100], get: load.Power, is: 0}
  - {tick: 99, get: alone.Mode, is: 0}
  - {tick: 101, get: load.Power, is: 1}

  - {tick: 3, get: charging/slot/0.Charge, is: 3000}
  - {tick: 3, get: charging.Mode, is: 3}
  - {tick: 40, get: charging.Mode, is: 4}
  - {ticks: [0, 100], get: lamp.Power, is: 1}
  - {tick: 2, get: cold/slot/0.Charge, is: 480, within: 0.01}

  - {tick: 1, get: plain.Error, is: 1} # 20 kW through plain cable
  - {tick: 5, get: starved.Charge, is: 0}
  - {ticks: [0, 20], get: stove.PowerGeneration, is: 20 kW}
  - {tick: 21, get: stove.PowerGeneration, is: 0}
  - {tick: 21, get: stove/slot/0.Occupied, is: 0}
  - {tick: 21, get: bank.Charge, is: 399800}
  - {tick: 1, get: shed.Temperature, is: 273.15}
  - {tick: 21, get: shed.TotalMoles, is: 13} # the smelted unit gave no gas
