# atmos_embed(TARGET SYMBOL FILE) builds FILE, which may be generated, into TARGET. server/worldfile/embedded.h declares it.
function(atmos_embed target symbol file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${symbol}.c)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DINPUT=${file} -DOUTPUT=${source} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${INPUT} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  file(WRITE ${OUTPUT} "#include \"server/worldfile/embedded.h\"\nstatic const char bytes[] = \"${escaped}\";\n"
                       "const Embedded ${SYMBOL} = {bytes, sizeof bytes - 1};\n")
endif()
