foreach(script full sampling steady verdicts)
  brink_script_test(soundness.${script} ${CMAKE_CURRENT_LIST_DIR}/${script}.sh)
endforeach()
