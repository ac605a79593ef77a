brink_script_test(boundary.report ${CMAKE_CURRENT_LIST_DIR}/report.sh)
