# Scripts such as players write, against stand-ins whose parts are played by events.
rules: {heat: false, phase_change: false, fire: false, damage: false}
pipes:
  - {name: feed, volume: 100, gas: {pressure: 800, mix: {nitrogen: 1, oxygen: 1}}}
things:
  # A printer that asks a vending machine for the ingot that it lacks.
  - {name: lathe, prefab: StructureAutolathe, at: [0, 0, 0], logic: {On: 1}, reagents: {Iron: 25, gold: {Contents: 6, Required: 2}}}
  - {name: vendor, prefab: StructureVendingMachine, at: [1, 0, 0], slots: {7: {prefab: ItemGoldIngot, Quantity: 50}}}
  - name: restock
    prefab: StructureCircuitHousingCompact
    at: [2, 0, 0]
    pins: {d0: lathe, d1: vendor}
    source: |
      alias lathe d0
      alias vendor d1
      start:
      yield
      lr r0 lathe Required HASH("Gold")
      lr r5 lathe TotalContents 0
      l r6 lathe Reagents
      beqz r0 start
      rmap r1 d0 HASH("Gold")
      move r2 2
      search:
      ls r3 vendor r2 OccupantHash
      beq r3 r1 found
      add r2 r2 1
      blt r2 12 search
      j start
      found:
      ls r4 vendor r2 Quantity
      s vendor RequestHash r1
      j start

  # An alarm for flat cells in any charger.
  - {name: east, prefab: StructureBatteryCharger, at: [0, 0, 1], label: East, slots: [ItemBatteryCellLarge]}
  - {prefab: StructureBatteryCharger, at: [1, 0, 1], slots: [{prefab: ItemBatteryCell, ChargeRatio: 0.5}]}
  - {name: horn, prefab: StructureKlaxon, at: [2, 0, 1]}
  - name: cells
    type: ic_housing
    at: [3, 0, 1]
    source: |
      define CHARGER HASH("StructureBatteryCharger")
      define HORN HASH("StructureKlaxon")
      start:
      lbs r0 CHARGER 0 ChargeRatio Minimum
      lbns r1 CHARGER HASH("East") 0 Charge Sum
      lbs r2 CHARGER 1 Occupied Sum
      lbs r3 CHARGER 0 Class Maximum
      seq r3 r3 SlotClass.Battery
      slt r4 r0 0.1
      sb HORN SoundAlert Sound.Alarm1
      sb HORN On r4
      yield
      j start

  # A harvester that waits for its tray's crop, and a locker that shuts the helmet in it.
  - {name: harvie, prefab: StructureHarvie, at: [0, 0, 2], slots: [{prefab: ItemPotato, Quantity: 3}], logic: {On: 1}}
  - {name: suits, prefab: StructureSuitStorage, at: [1, 0, 2], slots: [{prefab: ItemSpaceHelmet, Open: 1}]}
  - {name: tray, prefab: StructureHydroponicsStation, at: [2, 0, 2], slots: [{prefab: ItemPotato, Growth: 2}]}
  - name: farm
    type: ic_housing
    at: [3, 0, 2]
    pins: {d0: harvie, d1: tray, d2: suits}
    source: |
      ss d2 0 Open 0
      sbs HASH("StructureSuitStorage") 0 Lock 1
      wait:
      yield
      ls r0 d1 0 Mature
      beqz r0 wait
      s d0 Harvest 1

  # A stand-in's readings are its network's, where it has one. A simulated vent has the game's Maximum.
  - {name: nitrolyzer, prefab: StructureNitrolyzer, at: [0, 0, 3], input: feed, logic: {PressureOutput: 42}}
  - {name: vent, type: active_vent, at: [1, 0, 3]}
  - name: watch
    type: ic_housing
    at: [2, 0, 3]
    pins: {d0: nitrolyzer, d1: vent}
    source: |
      l r0 d0 PressureInput
      l r1 d0 RatioOxygenInput
      l r2 d0 PressureOutput
      l r3 d1 Maximum
      bdnvs d0 PressureOutput 6
      hcf
      bdnvl d0 Charge 8
      hcf
      move r4 1

  # A sorter that is told to pass only iron.
  - {name: sorter, prefab: StructureLogicSorter, at: [0, 0, 4]}
  - name: sorting
    type: ic_housing
    at: [1, 0, 4]
    pins: {d0: sorter}
    source: |
      put d0 5 9
      clr d0
      sll r0 HASH("ItemIronOre") 8
      or r0 r0 SorterInstruction.FilterPrefabHashEquals
      put d0 0 r0
      get r1 d0 0
      and r1 r1 $FF
      get r2 d0 5
      l r3 d0 StackSize
events:
  - {tick: 3, set: [lathe/reagent/Iron.Contents, 4]}
  - {tick: 3, set: [east/slot/0.Charge, 2880]}
  - {tick: 3, set: [tray/slot/0.Mature, 1]}
  - {tick: 3, set: [lathe.CompletionRatio, 0.5]}
expect:
  - {tick: 2, get: restock.r2, is: 7}
  - {tick: 2, get: restock.r4, is: 50}
  - {tick: 2, get: restock.r5, is: 31}
  - {tick: 4, get: restock.r6, is: 10}
  - {tick: 2, get: vendor.RequestHash, is: 226410516, within: 0}
  - {tick: 4, get: lathe.CompletionRatio, is: 0.5}
  - {tick: 4, get: lathe.RequiredPower, is: 100}
  - {tick: 4, get: lathe.Power, is: 1}
  - {tick: 1, get: cells.r0, is: 0.5}
  - {tick: 1, get: cells.r1, is: 288000}
  - {tick: 1, get: cells.r2, is: 0}
  - {tick: 1, get: cells.r3, is: 1}
  - {tick: 3, get: horn.On, is: 0}
  - {tick: 4, get: horn.On, is: 1}
  - {tick: 4, get: horn.SoundAlert, is: 45}
  - {tick: 0, get: suits/slot/0.Open, is: 1}
  - {tick: 1, get: suits/slot/0.Open, is: 0}
  - {tick: 1, get: suits/slot/0.Lock, is: 1}
  - {tick: 3, get: harvie.Harvest, is: 0}
  - {tick: 4, get: harvie.Harvest, is: 1}
  - {tick: 1, get: watch.r0, is: 800}
  - {tick: 1, get: watch.r1, is: 0.5}
  - {tick: 1, get: watch.r2, is: 42}
  - {tick: 1, get: watch.r3, is: 100}
  - {tick: 1, get: watch.r4, is: 1}
  - {tick: 1, get: sorting.r1, is: 1}
  - {tick: 1, get: sorting.r2, is: 0}
  - {tick: 1, get: sorting.r3, is: 32}
