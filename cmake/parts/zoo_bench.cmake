# The baselines that bench/zoo.sh compares brink's search with. Modules call back into it, as into the program.
file(GLOB zoo_baseline_sources CONFIGURE_DEPENDS bench/zoo/*.c)
add_executable(zoo_baseline ${zoo_baseline_sources})
target_link_libraries(zoo_baseline PRIVATE brink_operators $<LINK_LIBRARY:WHOLE_ARCHIVE,brink_core>
                      ${BRINK_LIBFUZZER} stdc++)
target_link_options(zoo_baseline PRIVATE "LINKER:--export-dynamic-symbol=brink_*")
set_target_properties(zoo_baseline PROPERTIES EXCLUDE_FROM_ALL $<NOT:$<BOOL:${BRINK_DEVELOP}>>)
