# How offers are shared out. Each cable network here is a case of its own.
planet: moon
rooms:
  - {name: hab, from: [0, 0, 0], to: [0, 0, 0], gas: air}
cables:
  - {name: weak, supply: 1000}
  - {name: rtgs, supply: 0}
  - {name: stored, supply: 0}
  - {name: stepped, supply: 0}
  - {name: wires, supply: 0}
things:
  # A battery asks for all that it lacks, which is 9,900 J once it has leaked its 10 J. That starves the door.
  - {name: hungry, type: battery, at: [0, 0, 0], power: weak, charge: 3590110}
  - {name: load, type: active_vent, at: [0, 0, 0], cable: weak, logic: {On: 1}}

  # An RTG charges a battery in a vacuum, which feeds a transformer, which feeds two lights.
  - {type: rtg, at: [5, 0, 0], cable: rtgs}
  - {name: bank, type: battery, at: [5, 0, 0], power: rtgs, power_output: stored, data: wires}
  - {name: step, type: transformer_small, at: [5, 0, 0], power: stored, power_output: stepped, logic: {Setting: 40}}
  - {name: lamp, type: led, at: [5, 0, 0], power: stepped, data: wires, logic: {On: 1}}
  - {name: spare, type: led, at: [5, 0, 0], cable: stepped}

  # A chip with power from one network reaches only what is on its data network.
  - name: ic
    type: ic_housing
    at: [5, 0, 0]
    data: wires
    pins: {d0: bank, d1: spare}
    source: "l r0 d0 Charge\nsdse r1 d1\nlb r2 HASH(\"StructureDiode\") On Count\nyield\nj 0"

  - {name: late, type: led, at: [5, 0, 0], powered: false, logic: {On: 1}}
  - {name: doomed, type: led, at: [5, 0, 0], power: none, powered: true, logic: {On: 1}}
  - {name: looped, type: battery, at: [5, 0, 0], cable: wires, power_output: wires, charge: 1 kJ}
events:
  - {tick: 10, set: [spare.On, 1]}
  - {tick: 12, set: [spare.On, 0]}
  - {tick: 20, set: [bank.On, 0]}
expect:
  - {tick: 1, get: weak.Demand, is: 10 kW}
  - {tick: 1, get: weak.PowerActual, is: 1 kW}
  - {tick: 1, get: hungry.Charge, is: 3591090}
  - {tick: 1, get: load.Power, is: 0}
  - {by: 15, from: 5, get: load.Power, is: 1}
  - {tick: 15, get: hungry.Mode, is: 6}

  - {tick: 0, get: rtgs.PowerPotential, is: 4000}
  - {tick: 0, get: bank.Power, is: 0}
  - {tick: 1, get: bank.Charge, is: 4000}
  - {tick: 1, get: bank.Mode, is: 1}
  - {tick: 1, get: lamp.Power, is: 1}
  - {tick: 2, get: bank.Charge, is: 7925} # less 50 leaked, and the 25 that the lamp used a tick ago
  - {tick: 2, get: bank.PowerPotential, is: 4000}
  - {tick: 2, get: bank.PowerActual, is: 25}
  - {tick: 11, get: lamp.Power, is: 0} # 50 W is more than the transformer's Setting
  - {tick: 11, get: stepped.PowerActual, is: 40}
  - {tick: 13, get: lamp.Power, is: 1}
  - {tick: 21, get: lamp.Power, is: 0}
  - {tick: 21, get: step.Power, is: 0}

  - {tick: 2, get: ic.r0, is: 7925}
  - {tick: 2, get: ic.r1, is: 0}
  - {tick: 2, get: ic.r2, is: 1}

  - {tick: 0, get: late.Power, is: 0}
  - {tick: 1, get: late.Power, is: 1}
  - {tick: 0, get: doomed.Power, is: 1}
  - {tick: 1, get: doomed.Power, is: 0}
  - {tick: 1, get: looped.Error, is: 1}
  - {tick: 1, get: wires.PowerPotential, is: 0}
