# The program. Modules call back into it, so all of brink_core is linked and exactly brink_* is exported.
execute_process(COMMAND ${BRINK_CLANG} --rtlib=compiler-rt -print-libgcc-file-name OUTPUT_VARIABLE builtins
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "libclang_rt.builtins" "libclang_rt.fuzzer_no_main" BRINK_LIBFUZZER "${builtins}")
if(NOT EXISTS "${BRINK_LIBFUZZER}")
  message(FATAL_ERROR "brink needs libFuzzer (${BRINK_LIBFUZZER}): run ci/setup.sh, or install libclang-rt-dev")
endif()

brink_part(campaign OBJECT fuzz/campaign/*.c fuzz/engine/*.c)
file(GLOB program_sources CONFIGURE_DEPENDS fuzz/cli/*.c fuzz/canary/*.c fuzz/init/*.c)
add_executable(brink ${program_sources})
target_link_libraries(brink PRIVATE brink_campaign brink_operators $<LINK_LIBRARY:WHOLE_ARCHIVE,brink_core>
                      ${BRINK_LIBFUZZER} stdc++)
target_link_options(brink PRIVATE "LINKER:--export-dynamic-symbol=brink_*")

# What afl-fuzz loads and runs. They need nothing of AFL++ to build, and only the C library to run.
add_library(afl-mutator MODULE fuzz/engine/afl/plugin.c)
add_executable(afl-server fuzz/engine/afl/server.c)
target_include_directories(afl-mutator PRIVATE fuzz)
target_include_directories(afl-server PRIVATE fuzz)
set_target_properties(afl-mutator PROPERTIES PREFIX "")

# What `brink build --engine` links: all of one archive, for the modules' sake, and what it needs of the other.
file(GLOB runtime_sources CONFIGURE_DEPENDS fuzz/engine/runtime/*.c)
add_library(brink-whole STATIC $<TARGET_OBJECTS:brink_core> $<TARGET_OBJECTS:brink_operators>)
add_library(brink-standalone STATIC ${runtime_sources})
target_link_libraries(brink-standalone PRIVATE brink_headers brink_campaign)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/fuzz/engine/entry ${BRINK_OWN}/entry SYMBOLIC)

set(static_libraries ${LIBRARIES_STATIC_LIBRARIES})
list(REMOVE_ITEM static_libraries m dl rt pthread)
list(TRANSFORM static_libraries REPLACE "(.+)" "-l:lib\\1.a")
list(TRANSFORM LIBRARIES_STATIC_LIBRARY_DIRS PREPEND -L OUTPUT_VARIABLE static_folders)
string(JOIN " " static_libraries ${static_folders} ${static_libraries} -lm -ldl -pthread)
set_property(SOURCE fuzz/engine/binary.c APPEND PROPERTY COMPILE_DEFINITIONS BRINK_CLANG="${BRINK_CLANG}"
             BRINK_STATIC_LIBRARIES="${static_libraries}")

# Compiled here only so that it is checked like all other files.
add_library(brink_entry OBJECT fuzz/engine/entry/entry.c)
target_compile_definitions(brink_entry PRIVATE STANDALONE_FEEDBACK_BYTES=64)

foreach(own afl-mutator afl-server brink-whole brink-standalone)
  set_target_properties(${own} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${BRINK_OWN} RUNTIME_OUTPUT_DIRECTORY ${BRINK_OWN}
                                          ARCHIVE_OUTPUT_DIRECTORY ${BRINK_OWN})
  add_dependencies(brink ${own})
  install(TARGETS ${own} DESTINATION lib/brink)
endforeach()
