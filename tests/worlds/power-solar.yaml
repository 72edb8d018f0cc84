# Solar panels under a sun that is held 60 degrees up, towards +x.
planet: mars
day: {held: true, angle: 60}
rooms:
  - {name: hab, from: [0, 0, 0], to: [0, 0, 0], gas: air}
cables:
  - {name: field, supply: 0}
things:
  - {name: level, type: solar_panel, at: [9, 0, 0]}
  - {name: aimed, type: solar_panel, at: [9, 0, 0], power: field, horizontal: 270, vertical: 120}
  - {name: large, type: solar_panel_large, at: [9, 0, 0], horizontal: 270, vertical: 120}
  - {name: flat, type: solar_panel_fixed, at: [9, 0, 0], horizontal: 270, vertical: 120}
  - {name: shaded, type: solar_panel, at: [0, 0, 0]}
  - {name: turning, type: solar_panel, at: [9, 0, 0], horizontal: 5, logic: {Horizontal: -10, Vertical: 500}}

  # The usual tracker: a daylight sensor's Horizontal, and its Vertical with 90 added. The panel is turned half round.
  - {name: eye, type: daylight_sensor, at: [9, 0, 0]}
  - {name: tracked, type: solar_panel, at: [9, 0, 0], forward: +y, up: -z}
  - name: tracker
    type: ic_housing
    at: [9, 0, 0]
    pins: {d0: eye, d1: tracked}
    source: "l r0 d0 Horizontal\ns d1 Horizontal r0\nl r0 d0 Vertical\nadd r0 r0 90\ns d1 Vertical r0"
expect:
  - {tick: 0, get: aimed.Charge, is: 512.0, within: 0.05}
  - {tick: 0, get: field.PowerPotential, is: 512.0, within: 0.05}
  - {tick: 1, get: large.Charge, is: 2816, within: 0.5}
  - {tick: 1, get: level.Ratio, is: 0.482362} # 30 degrees off
  - {tick: 1, get: flat.Ratio, is: 0.482362}
  - {tick: 1, get: shaded.Charge, is: 0}
  - {tick: 0, get: turning.Horizontal, is: 5}
  - {tick: 2, get: turning.Horizontal, is: 356}
  - {tick: 2, get: turning.Vertical, is: 98.18}
  - {tick: 30, get: turning.Horizontal, is: 350}
  - {tick: 30, get: turning.Vertical, is: 165}
  - {tick: 30, get: tracked.Ratio, is: 1}
