brink_script_test(released.folders ${CMAKE_CURRENT_LIST_DIR}/folders.sh)
