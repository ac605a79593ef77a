foreach(script campaigns kills)
  brink_script_test(campaign.${script} ${CMAKE_CURRENT_LIST_DIR}/${script}.sh)
endforeach()

add_executable(test_budget ${CMAKE_CURRENT_LIST_DIR}/budget.c ${PROJECT_SOURCE_DIR}/fuzz/campaign/budget.c)
target_link_libraries(test_budget PRIVATE brink_core PkgConfig::CMOCKA)
add_test(NAME campaign.budget COMMAND test_budget)
