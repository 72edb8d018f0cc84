# Readers, writers, dials and the occupancy sensor.
planet: moon
cables:
  - {name: other}
things:
  - {name: early, type: logic_reader, at: [0, 0, 0], from: sum, field: Setting}
  - {name: knob, type: dial, at: [0, 0, 0], logic: {Mode: 10, Setting: 4.9}}
  - {name: one, type: memory, at: [0, 0, 0], logic: {Setting: 1}}
  - {name: far, type: memory, at: [0, 0, 0], cable: other, logic: {Setting: 7}}
  - {name: both, type: memory, at: [0, 0, 0], data: [other, mains], logic: {Setting: 10}}
  - {name: sum, type: logic_math, at: [0, 0, 0], inputs: [knob, one]}
  - {name: sign, type: display, at: [0, 0, 0]}
  - {name: writer, type: logic_writer, at: [0, 0, 0], from: sum, to: sign, field: Setting}
  - {name: kept, type: display, at: [0, 0, 0]}
  - {type: logic_writer, at: [0, 0, 0], from: one, to: kept, field: 12, last_setting: 1}
  - {name: lost, type: logic_reader, at: [0, 0, 0], from: far, field: Setting, setting: 3}
  - {name: total, type: logic_batch_reader, at: [0, 0, 0], data: [mains, other], from_prefab: StructureLogicMemory,
     field: Setting, method: Sum}
  - {name: nobody, type: logic_batch_reader, at: [0, 0, 0], from_prefab: -400115994, field: Charge}
  - {name: gap, type: logic_math, at: [0, 0, 0], inputs: [null, one]}
  - {name: seen, type: occupancy_sensor, at: [0, 0, 0]}
  - {name: present, type: logic_reader, at: [0, 0, 0], from: seen, field: Activate}
  - {type: logic_batch_writer, at: [0, 0, 0], from: present, to_prefab: StructureWallLight, field: On}
  - {name: lamp, type: light, at: [0, 0, 0]}
  - {name: far-lamp, type: light, at: [0, 0, 0], cable: other}
events:
  - {tick: 3, set: [sign.Setting, 99]}
  - {tick: 5, set: [writer.ForceWrite, 1]}
  - {tick: 7, set: [knob.Setting, 50]}
  - {tick: 9, set: [sum.On, 0]}
  - {tick: 9, set: [knob.Mode, 2]}
  - {tick: 3, set: [seen.Players, 2]}
  - {tick: 11, remove: sign}
expect:
  - {tick: 0, get: knob.Ratio, is: 0.4}
  - {tick: 1, get: sign.Setting, is: 5} # each unit sees those before it
  - {tick: 1, get: early.Setting, is: 0}
  - {tick: 2, get: early.Setting, is: 5}
  - {tick: 5, get: sign.Setting, is: 99} # a writer writes only what is new
  - {tick: 6, get: sign.Setting, is: 5}
  - {ticks: [8, 10], get: sign.Setting, is: 11}
  - {tick: 10, get: knob.Setting, is: 2}
  - {tick: 12, get: writer.Error, is: 1}
  - {tick: 5, get: kept.Setting, is: 0}
  - {tick: 1, get: lost.Error, is: 1}
  - {tick: 1, get: lost.Setting, is: 3}
  - {tick: 1, get: total.Setting, is: 18}
  - {tick: 1, get: nobody.Error, is: 1}
  - {tick: 1, get: gap.Error, is: 1}
  - {tick: 3, get: lamp.On, is: 0}
  - {tick: 4, get: lamp.On, is: 1}
  - {tick: 4, get: seen.Quantity, is: 2}
  - {tick: 4, get: far-lamp.On, is: 0}
