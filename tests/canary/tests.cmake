brink_script_test(canary.verb ${CMAKE_CURRENT_LIST_DIR}/canary.sh)
