# A script that writes On where it needs Open. `atmosd run on-mistake.yaml` names each line at fault.
# The expectations record what really happens, which is not what the script's author meant.
rooms:
  - {name: hab, from: [0, 0, 0], to: [2, 0, 2], gas: air}
  - {name: garage, from: [3, 0, 0], to: [5, 0, 2], gas: air}

things:
  - {name: lever, type: lever, at: [1, 0, 1]}
  - {name: door, type: blast_door, at: [2, 0, 0], face: +x}
  - {name: field, type: force_field_door, at: [2, 0, 2], face: +x}
  - {name: controller, type: ic_housing, at: [1, 0, 1], script: on-mistake.ic10, pins: {d0: lever, d1: door, d2: field}}

events:
  - {tick: 10, press: lever}

expect:
  # The script does its work, and the door never moves.
  - {ticks: [11, 20], get: door.On, is: 1}
  - {ticks: [0, 20], get: door.Open, is: 0}
  # The field starts down. The first write seals it, although it writes 0, and no later one opens it.
  - {tick: 0, get: field.CanAirPass, is: 1}
  - {ticks: [1, 20], get: field.CanAirPass, is: 0}
