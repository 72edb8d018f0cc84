file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(atmos_proto STATIC ${sources})
target_link_libraries(atmos_proto PUBLIC atmos_common)
