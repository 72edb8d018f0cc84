file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/common/cli/")
add_library(atmos_common STATIC ${sources})
target_link_libraries(atmos_common PUBLIC PkgConfig::XXHASH PkgConfig::SLEEF PkgConfig::ZLIB PkgConfig::MSGPACK m)

# The one part of common/ that touches files and terminals, for the programs alone.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_library(atmos_cli STATIC ${cli_sources})
target_link_libraries(atmos_cli PUBLIC atmos_common PkgConfig::JANSSON PkgConfig::YAML)
