foreach(script templates cmake)
  brink_script_test(ci.${script} ${CMAKE_CURRENT_LIST_DIR}/${script}.sh)
endforeach()

# These build brink again or start daemons, so they run only on request: ctest -C Services -L services
add_test(NAME ci.install CONFIGURATIONS Services COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/templates.sh installs_once)
add_test(NAME ci.slurm CONFIGURATIONS Services COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/slurm.sh)
get_test_property(ci.templates ENVIRONMENT environment)
set_tests_properties(ci.install ci.slurm PROPERTIES LABELS services TIMEOUT 1200 ENVIRONMENT "${environment}")
