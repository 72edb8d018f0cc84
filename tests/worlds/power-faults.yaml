# Fuses, burnt cables, rings and repairs; and the wind.
planet: mars
rooms:
  - {name: hab, from: [0, 0, 0], to: [0, 0, 0], gas: air}
cables:
  - {name: fused, supply: 9 kW, fuse: 100, rating: 120}
  - {name: heavy-in, supply: 20 kW, rating: 100 kW}
  - {name: heavy-out, supply: 0, rating: 100 kW}
  - {name: east, supply: 0}
  - {name: west, supply: 0}
  - {name: found, broken: cable}
things:
  - {name: vent, type: active_vent, at: [0, 0, 0], cable: fused, logic: {On: 1}}
  - {name: lamp, type: light, at: [0, 0, 0], cable: fused}
  - {type: transformer_small, at: [0, 0, 0], power: heavy-in, power_output: heavy-out, logic: {Setting: 5000}}
  - {name: bank, type: battery, at: [0, 0, 0], power: heavy-out}
  - {type: battery, at: [0, 0, 0], power: east, power_output: west, charge: 1 MJ}
  - {name: back, type: battery, at: [0, 0, 0], power: west, power_output: east, charge: 1 MJ, logic: {On: 0}}
  - {name: dark, type: light, at: [0, 0, 0], cable: found}
  - {name: big, type: wind_turbine, at: [9, 0, 0]}
  - {name: upright, type: upright_wind_turbine, at: [9, 0, 0], wind: 1}
  - {name: sheltered, type: wind_turbine, at: [0, 0, 0]}
events:
  - {tick: 2, set: [lamp.On, 1]}
  - {tick: 4, repair: fused}
  - {tick: 6, set: [lamp.On, 0]}
  - {tick: 8, repair: fused}
  - {tick: 5, set: [back.On, 1]}
  - {tick: 5, repair: found}
  - {tick: 5, remove: face/0/0/0/+y}
expect:
  - {ticks: [0, 2], get: vent.Power, is: 1} # exactly the rating is no overload
  - {tick: 3, get: fused.Error, is: 1}
  - {ticks: [3, 8], get: vent.Power, is: 0} # a repair does not last while the overload does
  - {ticks: [9, 12], get: vent.Power, is: 1}
  - {tick: 1, get: bank.Charge, is: 5000}
  - {ticks: [2, 12], get: heavy-in.PowerActual, is: 5000}
  - {ticks: [0, 12], get: heavy-out.Error, is: 0}
  - {tick: 5, get: east.Error, is: 0}
  - {tick: 6, get: east.Error, is: 1}
  - {tick: 12, get: west.Error, is: 0}
  - {tick: 5, get: dark.Power, is: 0}
  - {tick: 6, get: dark.Power, is: 1}
  - {tick: 0, get: big.PowerGeneration, is: 37.5} # thin air counts as 5 kPa
  - {tick: 0, get: upright.PowerGeneration, is: 50}
  - {tick: 5, get: sheltered.PowerGeneration, is: 0}
  - {tick: 6, get: sheltered.PowerGeneration, is: 37.5}
