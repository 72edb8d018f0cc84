# A structure that is named by its prefab alone stops air, and holds what that prefab holds.
planet: vacuum
rooms:
  - {name: hab, from: [0, 0, 0], to: [0, 0, 0], gas: air, walls: false}
  - {name: strong, from: [10, 0, 0], to: [10, 0, 0], gas: {pressure: 900 kPa}, walls: false}
things:
  - {name: gate, prefab: StructureAirlockGate, at: [0, 0, 0], face: +x}
  - {name: hatch, prefab: StructureManualHatch, at: [0, 0, 0], face: -x}
  - {prefab: StructureInteriorDoorGlass, at: [0, 0, 0], face: +y}
  - {prefab: StructureWallIron02, at: [0, 0, 0], face: -y}
  - {prefab: StructureCompositeWindowIron, at: [0, 0, 0], face: +z}
  - {prefab: StructureFrameIron, at: [0, 0, -1]}

  - {name: pane, prefab: StructureReinforcedWallPaddedWindow, at: [10, 0, 0], face: +x}
  - {name: typed-pane, type: window, prefab: StructureReinforcedCompositeWindow, at: [10, 0, 0], face: -x}
  - {name: wide, prefab: StructureAirlockWide, at: [10, 0, 0], face: +y}
  - {prefab: StructureLargeHangerDoor, at: [10, 0, 0], face: -y}
  - {prefab: StructureReinforcedWall, at: [10, 0, 0], face: +z}
  - {prefab: StructureReinforcedWall, at: [10, 0, 0], face: -z}

  - {name: lamp, type: light, prefab: StructureGrowLight, at: [0, 0, 0], logic: {On: 1}}
  - {name: suits, prefab: StructureSuitStorageFrame, at: [20, 0, 0]}
events:
  - {tick: 20, set: [gate.Open, 1]}
expect:
  - {ticks: [0, 20], get: hab.Pressure, is: 101.325, within: 0.1}
  - {tick: 60, get: hab.Pressure, max: 1}
  - {tick: 60, get: pane.Health, is: 100}
  - {tick: 60, get: typed-pane.Health, is: 100}
  - {tick: 60, get: wide.Health, is: 100}
  - {tick: 60, get: strong.Pressure, is: 900, within: 1}
  - {tick: 1, get: hatch.RequiredPower, is: 0}
  - {tick: 1, get: lamp.RequiredPower, is: 70}
  - {tick: 1, get: cell/20/0/0.Volume, is: 8000}
