brink_script_test(bench.zoo ${CMAKE_CURRENT_LIST_DIR}/zoo.sh)
