# atmos_layer(FOLDER [USES folder...] [LINKS library...])
#
# Makes a folder such as common/world the static library atmos_common_world. Its files may include only its own headers
# and those of the folders that it uses, directly or through them; the build fails on any other. A folder can use only
# those that were declared before it, so there can be no circle.
function(atmos_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
  string(REPLACE "/" "_" target atmos_${folder})
  set(allowed ${folder})
  set(libraries ${arg_LINKS})
  foreach(used ${arg_USES})
    string(REPLACE "/" "_" used_target atmos_${used})
    get_target_property(allowed_below ${used_target} ATMOS_ALLOWED_FOLDERS)
    list(APPEND allowed ${allowed_below})
    list(APPEND libraries ${used_target})
  endforeach()
  list(REMOVE_DUPLICATES allowed)

  set(path ${PROJECT_SOURCE_DIR}/${folder})
  file(GLOB files CONFIGURE_DEPENDS ${path}/*.c ${path}/*.h ${path}/*.inc ${path}/*.def)
  set(checked ${CMAKE_CURRENT_BINARY_DIR}/${target}.checked)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_layer.cmake)
  add_custom_command(
    OUTPUT ${checked}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" "-DALLOWED=${allowed}" -DCHECKED=${checked} -P ${script}
    DEPENDS ${files} ${script}
    COMMENT "Checking what ${folder} includes"
    VERBATIM)
  list(FILTER files INCLUDE REGEX "\\.c$")
  add_library(${target} STATIC ${files})
  add_custom_target(${target}_includes DEPENDS ${checked})
  add_dependencies(${target} ${target}_includes)
  target_link_libraries(${target} PUBLIC ${libraries})
  set_target_properties(${target} PROPERTIES ATMOS_ALLOWED_FOLDERS "${allowed}")
endfunction()
