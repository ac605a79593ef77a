brink_script_test(report.host ${CMAKE_CURRENT_LIST_DIR}/host.sh)
brink_script_test(report.sim ${CMAKE_CURRENT_LIST_DIR}/sim.sh)
find_program(BRINK_NVCC nvcc)
if(BRINK_NVCC)
  brink_script_test(report.nvcc ${CMAKE_CURRENT_LIST_DIR}/nvcc.sh)
endif()

function(brink_has_junitparser result python)
  execute_process(COMMAND ${python} -c "import junitparser" RESULT_VARIABLE status ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Without it these tests fail, and ci/setup.sh installs it.
find_program(BRINK_JUNIT_PYTHON python3 VALIDATOR brink_has_junitparser)
foreach(name formats merge page)
  brink_script_test(report.${name} ${CMAKE_CURRENT_LIST_DIR}/${name}.sh ${BRINK_JUNIT_PYTHON})
endforeach()
