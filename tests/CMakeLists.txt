pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

# The one part of support/ that the benchmarks and fuzz targets use too, as it needs no libcheck.
add_library(atmos_test_building STATIC support/building.c)
target_link_libraries(atmos_test_building PUBLIC atmos_proto)
set(product_libraries atmos_test_building atmos_server_serve atmos_client)

set(skipped_status 77)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
list(FILTER support_sources EXCLUDE REGEX "/(test_[^/]*|building.c)$")
add_library(atmos_test_support STATIC ${support_sources})
target_link_libraries(atmos_test_support PUBLIC PkgConfig::CHECK PkgConfig::UV PkgConfig::JANSSON atmos_test_building
                                                atmos_common_cli)
target_compile_definitions(atmos_test_support PUBLIC ATMOS_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                                                     ATMOS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_definitions(atmos_test_support PRIVATE ATMOS_SKIPPED_STATUS=${skipped_status})

# FOLDER/test_NAME.c becomes the program test_FOLDER_NAME and the test FOLDER/NAME.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(suite ${suites})
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1/\\2" name ${suite})
  string(REPLACE "/" "_" program "test_${name}")
  add_executable(${program} ${suite})
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${program} atmos_test_support ${product_libraries})
  add_test(NAME ${name} COMMAND ${program})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skipped_status})
endforeach()

add_library(storage_faults MODULE storage/faults.c)
target_compile_options(storage_faults PRIVATE -fno-sanitize=all)
target_link_options(storage_faults PRIVATE -fno-sanitize=all)
target_compile_definitions(test_storage_faults PRIVATE "ATMOS_FAULTS_LIBRARY=\"$<TARGET_FILE:storage_faults>\"")
add_dependencies(test_storage_faults storage_faults)

string(COMPARE NOTEQUAL "${ATMOS_SANITIZE}" "" is_sanitized)
target_compile_definitions(test_serve_visited_places PRIVATE IS_SANITIZED=$<BOOL:${is_sanitized}>)

# Rewrites the tables of docs/devices.md from the table of types.
add_custom_target(device_tables COMMAND ${CMAKE_COMMAND} -E env ATMOS_REWRITE_DOCS=1 $<TARGET_FILE:test_things_manual>)
add_dependencies(device_tables test_things_manual)

add_subdirectory(fuzz)
add_subdirectory(bench)

# The viewer's tests, which npm runs, compare their decoding with this program's.
add_executable(decode_frames web/decode_frames.c)
set_target_properties(decode_frames PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(decode_frames atmos_client)

# It builds a program on the installed library, which needs the same compiler and sanitizers.
set(compiler ${CMAKE_C_COMPILER})
if(ATMOS_SANITIZE)
  string(APPEND compiler " -fsanitize=${ATMOS_SANITIZE}")
endif()
target_compile_definitions(test_client_documented_clients PRIVATE "ATMOS_COMPILER=\"${compiler}\"")

# deploy/check-package builds this against the installed library. Here it only meets the warnings and clang-tidy.
add_library(installed_observer OBJECT deploy/observer.c)
target_include_directories(installed_observer PRIVATE ${PROJECT_SOURCE_DIR}/client)
target_link_libraries(installed_observer PkgConfig::UV)
