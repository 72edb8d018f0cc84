include(layer.cmake)

# Plain data.
atmos_layer(common/base LINKS PkgConfig::XXHASH PkgConfig::SLEEF PkgConfig::ZLIB PkgConfig::MSGPACK m)
atmos_layer(common/gas USES common/base)
atmos_layer(common/fields USES common/gas)
atmos_layer(common/values USES common/fields)
atmos_layer(common/prefabs USES common/fields)

# The state.
atmos_layer(common/world USES common/values common/prefabs)

# Rules and devices.
atmos_layer(common/mixing USES common/world)
atmos_layer(common/things USES common/world)
atmos_layer(common/thermo USES common/mixing common/things)
atmos_layer(common/ic10 USES common/things)
atmos_layer(common/devices USES common/ic10 common/thermo)
atmos_layer(common/alarms USES common/thermo)

# A small world's tick is thousands of short calls from one of these folders to another. A program that asks for it
# has them compiled again, as one, when it is linked. That takes some seconds, so the tests' own programs do without.
if(ATMOS_LINKS_WHOLE)
  foreach(folder base gas world mixing things thermo devices)
    target_compile_options(atmos_common_${folder} PRIVATE -flto -ffat-lto-objects)
  endforeach()
  foreach(folder gas world things thermo devices)
    target_compile_options(atmos_common_${folder} PRIVATE -O3 --param=max-inline-insns-auto=120
                                                          --param=inline-unit-growth=300)
  endforeach()
endif()

# Whole worlds: making, saving and ticking them.
atmos_layer(common/build USES common/alarms common/devices common/mixing)
atmos_layer(common/state USES common/build)
atmos_layer(common/tick USES common/state)

# Questions and commands.
atmos_layer(common/questions USES common/tick)
atmos_layer(common/commands USES common/questions)

# The one part of common/ that touches files and terminals, for the programs alone.
atmos_layer(common/cli USES common/commands LINKS PkgConfig::JANSSON PkgConfig::YAML)
