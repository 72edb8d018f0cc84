# atmos_web_files holds the table of server/web/files.h. Everything that npm and esbuild write goes under the build folder.
set(table ${CMAKE_CURRENT_BINARY_DIR}/web_files.c)
if(ATMOS_WEB)
  find_program(NPM npm)
  find_program(NODE node)
  if(NOT NPM OR NOT NODE)
    message(FATAL_ERROR "The viewer needs node and npm. Install them, or build without it: -DATMOS_WEB=OFF")
  endif()

  foreach(file package.json package-lock.json bundle.mjs)
    configure_file(${file} ${file} COPYONLY)
  endforeach()
  set(installed ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json)
  add_custom_command(
    OUTPUT ${installed}
    COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error
    DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/package-lock.json
    COMMENT "Installing the viewer's packages")
  add_custom_target(atmos_web_packages DEPENDS ${installed}) # the one step that needs the network

  set(notices ${CMAKE_CURRENT_BINARY_DIR}/viewer-licences.txt)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
  add_custom_command(
    OUTPUT ${table} ${notices}
    COMMAND ${NODE} bundle.mjs ${CMAKE_CURRENT_SOURCE_DIR}/src ${table} ${notices}
    DEPENDS atmos_web_packages ${installed} ${CMAKE_CURRENT_BINARY_DIR}/bundle.mjs ${sources}
    COMMENT "Bundling the viewer")
  install(FILES ${notices} TYPE DOC)
else()
  set(table ${CMAKE_CURRENT_BINARY_DIR}/no_web_files.c)
  file(CONFIGURE OUTPUT ${table} CONTENT "#include \"server/web/files.h\"\nconst WebFile web_files[] = {{0}};\n")
endif()
add_library(atmos_web_files STATIC ${table})
