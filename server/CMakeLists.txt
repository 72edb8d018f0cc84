include(embed.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(atmos_server STATIC ${sources})
target_link_libraries(atmos_server PUBLIC $<TARGET_NAME_IF_EXISTS:atmos_proto> atmos_cli atmos_common PkgConfig::UV
                      PkgConfig::YAML PkgConfig::SQLITE PkgConfig::WEBSOCKETS PkgConfig::EXPAT PkgConfig::ZIP atmos_web_files)

add_executable(atmosd main.c)
target_link_libraries(atmosd PRIVATE atmos_server)

atmos_embed(atmos_server demo_world ${PROJECT_SOURCE_DIR}/deploy/worlds/demo.yaml)
