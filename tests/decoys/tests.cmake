brink_script_test(decoys.quiet ${CMAKE_CURRENT_LIST_DIR}/decoys.sh test_decoys_are_quiet_and_reach_giant_cases
                  test_a_counter_that_starts_over_is_no_ticket)
brink_script_test(decoys.siblings ${CMAKE_CURRENT_LIST_DIR}/decoys.sh test_siblings_are_found)
