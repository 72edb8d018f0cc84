# An advanced board and a simple one, each cycling its airlock out and back.
planet: moon
rules: {heat: false}
rooms:
  - {name: hab, from: [0, 0, 0], to: [2, 0, 2], gas: air}
  - {name: lock, from: [3, 0, 0], to: [3, 0, 0], gas: air}
  - {name: porch, from: [3, 0, 2], to: [3, 0, 2], gas: air}
pipes:
  - {name: inside, volume: 500, gas: {pressure: 500}}
  - {name: outside, volume: 500}
  - {name: tank, volume: 500, gas: {pressure: 500}}
things:
  - {name: outer, type: airlock, at: [3, 0, 0], face: +x, logic: {Lock: 1}}
  - {name: inner, type: airlock, at: [3, 0, 0], face: -x, logic: {Lock: 1, Open: 1}}
  - {name: outer-vent, type: active_vent, at: [3, 0, 0], pipe: outside}
  - {name: inner-vent, type: active_vent, at: [3, 0, 0], pipe: inside}
  - {name: sensor, type: gas_sensor, at: [3, 0, 0]}
  - {name: panel, type: console, at: [3, 0, 0], board: advanced_airlock, state: 2, pressure_external: 0,
     links: [outer, inner, outer-vent, sensor, inner-vent]}
  - {name: remote, type: console, at: [0, 0, 0], board: advanced_airlock, master: panel}

  - {name: front, type: door, at: [3, 0, 2], face: +x, logic: {Lock: 1}}
  - {name: back, type: door, at: [3, 0, 2], face: -x, logic: {Lock: 1, Open: 1}}
  - {name: pump, type: active_vent, at: [3, 0, 2], pipe: tank}
  - {name: gauge, type: gas_sensor, at: [3, 0, 2]}
  - {name: flasher, type: flashing_light, at: [3, 0, 2]}
  - {name: simple, type: console, at: [3, 0, 2], board: airlock, links: [front, flasher, back, pump, gauge]}
events:
  - {tick: 5, press: panel}
  - {tick: 60, press: remote}
  - {tick: 5, press: simple}
  - {tick: 60, press: simple}
  # A second press skips the wait, and the porch's air is lost.
  - {tick: 100, press: simple}
  - {tick: 109, press: simple}
  - {tick: 120, set: [front.Lock, 0]}
  - {tick: 125, set: [front.Lock, 1]}
  # A console that is off takes no press, but a cycle that is under way goes on.
  - {tick: 120, set: [panel.On, 0]}
  - {tick: 121, press: panel}
  - {tick: 130, press: remote}
expect:
  - {ticks: [0, 4], get: panel.Setting, is: 2}
  - {tick: 6, get: panel.Setting, is: 3}
  - {tick: 6, get: inner.Open, is: 0}
  - {tick: 7, get: inner-vent.On, is: 0}
  - {tick: 8, get: inner-vent.On, is: 1}
  - {tick: 8, get: inner-vent.Mode, is: 1}
  - {tick: 8, get: outer-vent.On, is: 0}
  - {by: 30, get: panel.Setting, is: 4}
  - {ticks: [40, 59], get: panel.Setting, is: 5}
  - {ticks: [40, 60], get: outer.Open, is: 1}
  - {ticks: [40, 60], get: inside.TotalMoles, min: 434} # the lock's air was kept
  - {tick: 61, get: panel.Setting, is: 6}
  - {from: 61, by: 80, get: panel.Setting, is: 1}
  - {ticks: [95, 129], get: panel.Setting, is: 2}
  - {tick: 95, get: inner.Open, is: 1}
  - {tick: 95, get: lock.Pressure, is: 101.325, within: 1%}
  - {tick: 170, get: panel.Setting, is: 5}
  - {ticks: [0, 170], get: outer.Open, is: 0, when: {get: inner.Open, is: 1}}

  - {tick: 1, get: simple.Setting, is: 2} # it found its one open door
  - {tick: 6, get: flasher.On, is: 1}
  - {tick: 9, get: back.Open, is: 1}
  - {tick: 10, get: back.Open, is: 0}
  - {ticks: [40, 59], get: simple.Setting, is: 4}
  - {tick: 40, get: front.Open, is: 1}
  - {tick: 40, get: flasher.On, is: 0}
  - {tick: 95, get: simple.Setting, is: 2}
  - {tick: 95, get: porch.Pressure, is: 101.325, within: 1%}
  - {tick: 111, get: porch.Pressure, min: 50}
  - {tick: 112, get: front.Open, is: 1}
  - {tick: 121, get: simple.Setting, is: 0}
  - {tick: 121, get: simple.Error, is: 1}
  - {tick: 126, get: simple.Setting, is: 4}
  - {tick: 126, get: simple.Error, is: 0}
