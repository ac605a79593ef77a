foreach(name blamed unblamed corpus)
  brink_script_test(known.${name} ${CMAKE_CURRENT_LIST_DIR}/${name}.sh)
endforeach()
