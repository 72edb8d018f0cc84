atmos_layer(proto USES common/commands)

# Their loops over a block's cells become vector code only with these. Neither changes a result.
set_source_files_properties(quantise.c runs.c block_record.c PROPERTIES COMPILE_OPTIONS
                            "$<$<CONFIG:Release>:-O3>;-fno-trapping-math")
