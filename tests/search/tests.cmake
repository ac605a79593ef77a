brink_script_test(search.gauges ${CMAKE_CURRENT_LIST_DIR}/gauges.sh)
