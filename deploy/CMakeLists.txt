# `product` is all that gets installed, without the tests.
set(programs atmosd atmosctl atmos-soak)
add_custom_target(product)
add_dependencies(product ${programs} atmos)
install(TARGETS atmosd atmos-soak)

find_program(HELP2MAN help2man)
if(HELP2MAN AND NOT ATMOS_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(pages ${CMAKE_CURRENT_BINARY_DIR}/man1)
  add_custom_command(
    OUTPUT ${pages}/atmosd.1.gz
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man-pages ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${pages}
    DEPENDS man-pages ${programs}
    COMMENT "Making the man pages"
    VERBATIM)
  add_custom_target(man_pages ALL DEPENDS ${pages}/atmosd.1.gz)
  add_dependencies(product man_pages)
  install(DIRECTORY ${pages} TYPE MAN)
else()
  message(STATUS "No man pages: they need help2man and a plain, native build")
endif()

if(NOT ATMOS_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(schema ${CMAKE_CURRENT_BINARY_DIR}/world.schema.json)
  set(completions ${CMAKE_CURRENT_BINARY_DIR}/shells)
  add_custom_command(
    OUTPUT ${schema}
    COMMAND atmosd schema > ${schema}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/completions ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${completions}
    DEPENDS completions ${programs}
    COMMENT "Making the schema and the shells' completions"
    VERBATIM)
  add_custom_target(schema_and_completions ALL DEPENDS ${schema})
  add_dependencies(product schema_and_completions)
  install(FILES ${schema} DESTINATION ${CMAKE_INSTALL_DATADIR}/atmosd)
  install(DIRECTORY ${completions}/ TYPE DATA)
endif()

install(DIRECTORY worlds DESTINATION ${CMAKE_INSTALL_DATADIR}/atmosd)
install(FILES atmosd@.service DESTINATION lib/systemd/system)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
file(GLOB top_pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md)
install(FILES ${top_pages} nginx.conf TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The atmosd authors")
set(CPACK_PACKAGE_DESCRIPTION "The server, its command-line client, a soak test and the C client library.
Not affiliated with the game's makers. Game clients cannot connect to it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# libwebsockets loads this at run time, so the linker's records do not name it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libwebsockets-evlib-uv)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libuv1-dev)
include(CPack)
