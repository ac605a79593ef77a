# brink_script_test(NAME SCRIPT [ARGUMENT...]) adds a test that drives the program; see cli/expect.sh.
# All such tests share one module cache, so each source file is built once.
function(brink_script_test name script)
  add_test(NAME ${name} COMMAND bash ${script} ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "BRINK=$<TARGET_FILE:brink>;BRINK_ROOT=${PROJECT_SOURCE_DIR};BRINK_CACHE=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

# A validator for find_program, which sees its caller's `module`.
function(brink_python_has_module result python)
  execute_process(COMMAND ${python} -c "import ${module}" RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# brink_find_python(VARIABLE MODULE) caches the path of a python3 that can import the module.
function(brink_find_python variable module)
  find_program(${variable} python3 VALIDATOR brink_python_has_module)
endfunction()
