# The demo station, which `atmosd serve` hosts when it is given no world. Its events repeat, so it never settles.
# None of them builds or removes anything, so a visitor's repair lasts.
#
#             +-- blast -+--- field ----+
#             |  garage  |    hangar    |
#          +--+----:-----+------:-------+----+------+
#          |             corridor            : lock :
#          +---:---+-----:------+-----:------+------+
#   vent ==|= hab  | greenhouse : cold-store :
#          +-------+------------+------------+
#
# hab is sealed, yet it drains: its pipe has a second passive vent, outdoors. Ask `atmosctl why hab`.
# The garage has a blast door and the hangar a force field, on one cable. When its power fails, only the door holds.
# A script runs the airlock. `atmosctl press cycle` takes it to the other side.
# Outside the cold store, nothing warms a loop of radiators. Its water freezes, and after about six minutes it bursts.
name: demo
planet: moon
day: {angle: 20, tilt: -30} # morning, with the sun on the greenhouse's side

rooms:
  - {name: hab, from: [0, 0, 0], to: [3, 0, 3], gas: air}
  - {name: corridor, from: [0, 0, 4], to: [13, 0, 5], gas: air}
  - {name: garage, from: [2, 0, 6], to: [6, 0, 9], gas: air}
  - {name: hangar, from: [7, 0, 6], to: [11, 0, 9], gas: air}
  - {name: lock, from: [14, 0, 5], to: [14, 0, 5], gas: air}
  - name: greenhouse
    from: [4, 0, 0]
    to: [9, 0, 3]
    gas: &warm {pressure: 80, temperature: 35 C, mix: {carbon_dioxide: 60, oxygen: 30, nitrogen: 10}}
  - name: cold-store
    from: [10, 0, 0]
    to: [13, 0, 3]
    gas: &cold {pressure: 40, temperature: -40 C, mix: {nitrogen: 1}}

pipes:
  - {name: line, volume: 30}
  - {name: inner-line, volume: 700, gas: air}
  - {name: outer-line, volume: 70}
  - {name: reserve, volume: 8000}
  - {name: spill}
  - {name: cooling, volume: 100, gas: air}
  - {name: coolant, liquid: true, gas: {moles: {water: 400}, temperature: 60 C}}

cables:
  - {name: dock-power, supply: 5 kW}

things:
  # The leak.
  - {name: inside, type: passive_vent, at: [1, 0, 1], pipe: line}
  - {type: pipe, at: [0, 0, 1], pipe: line}
  - {type: pipe, at: [-1, 0, 1], pipe: line}
  - {type: pipe, at: [-2, 0, 1], pipe: line}
  - {name: outside, type: passive_vent, at: [-3, 0, 1], pipe: line}

  # A force field starts down. The write to Open raises it.
  - {name: blast, type: blast_door, at: [4, 0, 9], face: +z, cable: dock-power}
  - {name: field, type: force_field_door, at: [9, 0, 9], face: +z, cable: dock-power, logic: {Open: 0}}

  - {name: hab-door, type: door, at: [2, 0, 3], face: +z}
  - {name: greenhouse-door, type: glass_door, at: [6, 0, 3], face: +z}
  - {name: cold-door, type: door, at: [11, 0, 3], face: +z}
  - {name: garage-door, type: airlock, at: [4, 0, 6], face: -z}
  - {name: hangar-door, type: airlock, at: [9, 0, 6], face: -z}
  - {name: hatch, type: glass_door, at: [9, 0, 1], face: +x}
  - {name: purge, type: blast_door, at: [13, 0, 2], face: +x}
  - {type: window, at: [0, 0, 2], face: -x}
  - {type: window, at: [5, 0, 0], face: -z}
  - {type: window, at: [6, 0, 0], face: -z}
  - {type: window, at: [7, 0, 0], face: -z}
  - {type: window, at: [8, 0, 0], face: -z}
  - {type: window, at: [0, 0, 4], face: -x}
  - {type: window, at: [0, 0, 5], face: -x}

  # The airlock. Its script is airlock.ic10, written out because the built-in demo opens no files.
  - {name: inner, type: airlock, at: [14, 0, 5], face: -x}
  - {name: outer, type: airlock, at: [14, 0, 5], face: +x}
  - {name: inner-vent, type: active_vent, at: [14, 0, 5], pipe: inner-line}
  - {name: outer-vent, type: active_vent, at: [14, 0, 5], pipe: outer-line}
  - {name: inner-port, type: passive_vent, at: [12, 0, 5], pipe: inner-line}
  - {name: outer-port, type: passive_vent, at: [14, 0, 7], pipe: outer-line}
  - {name: sensor, type: gas_sensor, at: [14, 0, 5]}
  - {name: cycle, type: button, at: [13, 0, 5]}
  - name: controller
    type: ic_housing
    at: [13, 0, 4]
    pins: {d0: inner, d1: outer, d2: inner-vent, d3: outer-vent, d4: sensor, d5: cycle}
    source: |
      # A two-vent airlock. Each press of the button takes it to the other side.
      # Pins: d0 inner door, d1 outer door, d2 inner vent, d3 outer vent.
      alias sensor d4
      alias button d5
      define InsideKpa 100
      define OutsideKpa 2

      # r0 is the side, 0 in or 1 out, so dr0 is its door. dr1 is its vent.
      alias side r0
      alias now r2
      alias before r3
      move side 0
      s d0 Lock 1
      s d1 Lock 1
      s d1 Open 0

      open:
      s dr0 Open 1
      wait:
      yield
      l now button Activate
      beqz now wait
      s dr0 Open 0

      # Pump the chamber's gas back to the side that it came from.
      add r1 side 2
      s dr1 Mode Vent.Inward
      s dr1 On 1
      empty:
      yield
      l now sensor Pressure
      bgtz now empty
      s dr1 On 0

      # Fill it from the other side. A change of Mode wipes the limit, so Mode is first.
      seqz side side
      add r1 side 2
      s dr1 Mode Vent.Outward
      yield
      select r4 side OutsideKpa InsideKpa
      s dr1 PressureExternal r4
      s dr1 On 1
      fill:
      add before now 0.1 # waste heat alone raises it by less
      yield
      l now sensor Pressure
      bgt now before fill # until the vent reaches its limit or runs dry
      s dr1 On 0
      j open

  # These vents stop at 101.325 kPa, so a room that has been repaired is not overfilled. Unused air is spilled outdoors.
  - {name: hab-refill, type: active_vent, at: [2, 0, 0], pipe: reserve}
  - {name: hangar-refill-1, type: active_vent, at: [7, 0, 7], pipe: reserve}
  - {name: hangar-refill-2, type: active_vent, at: [11, 0, 7], pipe: reserve}
  - {name: relief, type: back_pressure_regulator, at: [13, 0, 9], input: reserve, output: spill, logic: {On: 1, Setting: 6000}}
  - {name: spill-port, type: passive_vent, at: [14, 0, 9], pipe: spill}

  # Walls pass no heat, so without these the sun and the doors' waste heat would warm the closed rooms for ever.
  - {name: corridor-fins, type: pipe_radiator, at: [1, 0, 5], pipe: cooling}
  - {name: garage-fins, type: pipe_radiator, at: [2, 0, 6], pipe: cooling}
  - {name: outdoor-fins, type: pipe_radiator, at: [1, 0, 6], pipe: cooling, thermal: {radiation: 0.2}}

  # The radiator loop. The newest piece of a network is the first to give way.
  - {type: pipe, at: [11, 0, -2], pipe: coolant, volume: 20}
  - {type: pipe, at: [12, 0, -2], pipe: coolant, volume: 20}
  - {type: pipe, at: [13, 0, -2], pipe: coolant, volume: 20}
  - {type: pipe, at: [13, 0, -3], pipe: coolant, volume: 20}
  - {type: pipe, at: [12, 0, -3], pipe: coolant, volume: 20}
  - {name: elbow, type: pipe, at: [11, 0, -3], pipe: coolant, volume: 20}
  - {name: radiator-1, type: flat_pipe_radiator, at: [12, 0, -2], pipe: coolant}
  - {name: radiator-2, type: flat_pipe_radiator, at: [13, 0, -2], pipe: coolant}
  - {name: radiator-3, type: flat_pipe_radiator, at: [12, 0, -3], pipe: coolant}

events:
  # Air is delivered every three minutes.
  - {tick: 150, every: 360, inject: [reserve, {pressure: 2600}]}

  # Every ten minutes hab is filled again, faster than it leaks.
  - {tick: 900, every: 1200, set: [hab-refill.On, 1]}
  - {tick: 1200, every: 1200, set: [hab-refill.On, 0]}

  # Every three minutes the dock loses power for one. Then the hangar is filled again.
  - {tick: 40, every: 360, set: [dock-power.Supply, 0]}
  - {tick: 160, every: 360, set: [dock-power.Supply, 5 kW]}
  - {tick: 170, every: 360, set: [hangar-refill-1.On, 1]}
  - {tick: 170, every: 360, set: [hangar-refill-2.On, 1]}
  - {tick: 395, every: 360, set: [hangar-refill-1.On, 0]}
  - {tick: 395, every: 360, set: [hangar-refill-2.On, 0]}

  # Every seven minutes warm air meets cold. Both rooms are then purged and filled afresh.
  - {tick: 10, every: 840, set: [hatch.Open, 1]}
  - {tick: 300, every: 840, set: [purge.Open, 1]}
  - {tick: 720, every: 840, set: [purge.Open, 0]}
  - {tick: 720, every: 840, set: [hatch.Open, 0]}
  - {tick: 740, every: 840, inject: [greenhouse, *warm]}
  - {tick: 760, every: 840, inject: [cold-store, *cold]}

# For `atmosd run`; a server ignores these.
expect:
  - {tick: 1, get: hab.Pressure, max: 101.2}
  - {tick: 900, get: hab.Pressure, max: 25}
  - {tick: 1200, get: hab.Pressure, min: 95}
  - {ticks: [0, 40], get: hangar.Pressure, is: 101.325, within: 0.1}
  - {ticks: [41, 160], get: field.CanAirPass, is: 1}
  - {tick: 160, get: hangar.Pressure, max: 15}
  - {tick: 400, get: hangar.Pressure, min: 95}
  - {ticks: [0, 1200], get: garage.Pressure, is: 101.325, within: 1}
  - {ticks: [1, 1200], get: inner.Open, is: 1}
  - {ticks: [0, 400], get: elbow.Health, is: 100}
  - {tick: 900, get: elbow.Burst, is: 1}
