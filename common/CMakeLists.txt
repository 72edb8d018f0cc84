file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/common/cli/")
add_library(atmos_common STATIC ${sources})
target_link_libraries(atmos_common PUBLIC PkgConfig::XXHASH PkgConfig::ZLIB PkgConfig::MSGPACK m)
