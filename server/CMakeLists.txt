include(worldfile/embed.cmake)

# See common/layer.cmake.
atmos_layer(server/threads USES common/cli LINKS PkgConfig::UV)
atmos_layer(server/import USES common/cli LINKS PkgConfig::EXPAT PkgConfig::ZIP)
atmos_layer(server/worldfile USES server/import)
atmos_layer(server/run USES server/threads server/worldfile)
atmos_layer(server/forecast USES server/run)
atmos_layer(server/storage USES server/run proto LINKS PkgConfig::UV PkgConfig::SQLITE)
atmos_layer(server/web USES common/base LINKS atmos_web_files)
atmos_layer(server/serve USES server/storage server/web LINKS PkgConfig::WEBSOCKETS PkgConfig::NETTLE)

atmos_embed(atmos_server_worldfile demo_world ${PROJECT_SOURCE_DIR}/deploy/worlds/demo.yaml)

add_executable(atmosd main.c)
set_target_properties(atmosd PROPERTIES ATMOS_LINKED_WHOLE ON)
target_link_libraries(atmosd PRIVATE atmos_server_serve atmos_server_forecast)
