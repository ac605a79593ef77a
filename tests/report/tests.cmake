brink_script_test(report.host ${CMAKE_CURRENT_LIST_DIR}/host.sh)
brink_script_test(report.sim ${CMAKE_CURRENT_LIST_DIR}/sim.sh)
find_program(BRINK_NVCC nvcc)
if(BRINK_NVCC)
  brink_script_test(report.nvcc ${CMAKE_CURRENT_LIST_DIR}/nvcc.sh)
endif()

# Without it these tests fail, and ci/setup.sh installs it.
brink_find_python(BRINK_JUNIT_PYTHON junitparser)
foreach(name formats merge page)
  brink_script_test(report.${name} ${CMAKE_CURRENT_LIST_DIR}/${name}.sh ${BRINK_JUNIT_PYTHON})
endforeach()
