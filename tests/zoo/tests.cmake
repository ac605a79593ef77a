brink_script_test(zoo.score ${CMAKE_CURRENT_LIST_DIR}/score.sh)
