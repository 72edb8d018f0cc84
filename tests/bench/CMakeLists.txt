# Built only on request: cmake --build build --target atmos-bench
add_executable(mix_yardstick EXCLUDE_FROM_ALL baselines/mix_yardstick.c)
target_compile_options(mix_yardstick PRIVATE -O3 -march=native)
add_executable(fanout_floor EXCLUDE_FROM_ALL baselines/fanout_floor.c)
target_link_libraries(fanout_floor PkgConfig::UV)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(atmos-bench EXCLUDE_FROM_ALL ${sources})
set_target_properties(atmos-bench PROPERTIES ATMOS_LINKED_WHOLE ON)
target_link_libraries(atmos-bench ${product_libraries})
target_compile_definitions(atmos-bench PRIVATE ATMOS_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                                               ATMOS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(atmos-bench mix_yardstick fanout_floor atmosd atmosctl)
