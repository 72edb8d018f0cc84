# A liquid pipe makes its network one for liquid: water does it no harm, and it bursts at a tenth of a gas pipe's pressure.
planet: air
pipes:
  - {name: water, gas: {moles: {water: 500}, temperature: 20 C}}
  - {name: pressed, gas: {pressure: 20 MPa}}
  - {name: gas, gas: {pressure: 20 MPa}}
  - {name: tanked}
things:
  - {name: wet, prefab: StructurePipeLiquidStraight, at: [0, 0, 0], pipe: water}
  - {name: weak, type: pipe, prefab: StructurePipeLiquidCorner, volume: 20, at: [10, 0, 0], pipe: pressed}
  - {name: sound, prefab: StructurePipeStraight, at: [20, 0, 0], pipe: gas}
  - {name: vat, prefab: StructureLiquidTankSmall, at: [30, 0, 0], pipe: tanked, gas: {pressure: 7 MPa}}
expect:
  - {tick: 100, get: wet.Health, is: 100}
  - {by: 100, get: weak.Burst, is: 1}
  - {tick: 100, get: sound.Health, is: 100}
  - {by: 100, get: vat.Burst, is: 1}
