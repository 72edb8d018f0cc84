file(GLOB library_sources CONFIGURE_DEPENDS lib/*.c)
add_library(atmos_client STATIC ${library_sources})
target_link_libraries(atmos_client PUBLIC atmos_proto PkgConfig::UV PkgConfig::JANSSON)

# What users link. Symbols are hidden by default, so it exports only what atmos.h marks.
add_library(atmos SHARED ${library_sources})
target_link_libraries(atmos PRIVATE atmos_proto PkgConfig::UV PkgConfig::JANSSON)
target_link_options(atmos PRIVATE LINKER:--as-needed)
set_target_properties(atmos PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                       LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The pkg-config file finds the rest from where it stands, because the prefix can change after configuring.
file(RELATIVE_PATH include_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(atmos.pc.in atmos.pc @ONLY)
install(TARGETS atmos)
install(FILES atmos.h TYPE INCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/atmos.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

file(GLOB ctl_sources CONFIGURE_DEPENDS ctl/*.c)
add_executable(atmosctl ${ctl_sources})
target_link_libraries(atmosctl PRIVATE atmos_client atmos_common_cli)
target_link_options(atmosctl PRIVATE LINKER:--as-needed)
install(TARGETS atmosctl)

file(GLOB soak_sources CONFIGURE_DEPENDS soak/*.c)
add_executable(atmos-soak ${soak_sources})
target_link_libraries(atmos-soak PRIVATE atmos_client atmos_common_cli)
add_dependencies(atmos-soak atmosd) # it runs the one that lies beside it
