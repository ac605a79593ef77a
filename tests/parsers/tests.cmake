# Each NAME_fuzzer.c is a libFuzzer program, fuzz_parser_NAME, that starts from seeds/NAME. A short, seeded run
# is a test, and long.sh gives each ten minutes. Only the files that parse are built again with the sanitizers.
set(sanitized fuzz/base/error.c fuzz/base/suggest.c fuzz/case/*.c fuzz/search/*.c targets/*/operator.c
    fuzz/check/case_file.c fuzz/cli/amount.c fuzz/compile/database.c fuzz/compile/flags.c fuzz/compile/lookup.c
    fuzz/compile/manifest.c fuzz/compile/variants.c fuzz/report/excerpt.c fuzz/report/pieces.c
    fuzz/report/prune.c fuzz/report/text.c fuzz/known/entry.c fuzz/known/identity.c fuzz/boundary/*.c
    tests/parsers/harness.c)
list(TRANSFORM sanitized PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB sanitized CONFIGURE_DEPENDS ${sanitized})
add_library(sanitized_parsers OBJECT ${sanitized})
target_link_libraries(sanitized_parsers PUBLIC brink_headers)
target_compile_options(sanitized_parsers PUBLIC -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(sanitized_parsers PUBLIC -fsanitize=fuzzer,address,undefined)

add_custom_target(fuzz_parsers)
file(GLOB harnesses CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*_fuzzer.c)
foreach(harness ${harnesses})
  string(REGEX REPLACE ".*/(.*)_fuzzer.c" "\\1" name ${harness})
  add_executable(fuzz_parser_${name} ${harness})
  target_link_libraries(fuzz_parser_${name} PRIVATE sanitized_parsers brink_core)
  add_dependencies(fuzz_parsers fuzz_parser_${name})
  file(GLOB seeds CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/seeds/${name}/*)
  list(JOIN seeds , seeds)
  add_test(NAME parsers.${name} COMMAND fuzz_parser_${name} -seed=1 -runs=2000 -seed_inputs=${seeds})
endforeach()
target_link_options(fuzz_parser_build PRIVATE LINKER:--wrap=compile_module)
