foreach(name afl standalone)
  brink_script_test(engines.${name} ${CMAKE_CURRENT_LIST_DIR}/${name}.sh)
  set_property(TEST engines.${name} APPEND PROPERTY ENVIRONMENT "BRINK_CLANG=${BRINK_CLANG}")
endforeach()
