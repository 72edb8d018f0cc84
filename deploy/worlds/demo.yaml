# The built-in demo station.
name: demo
rooms:
  - {name: hab, from: [0, 0, 0], to: [4, 0, 3], gas: air}
pipes:
  - {name: line, volume: 70}
things:
  - {name: inside, type: passive_vent, at: [1, 0, 1], pipe: line}
  - {name: outside, type: passive_vent, at: [-4, 0, 1], pipe: line}
