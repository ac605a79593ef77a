foreach(script campaigns kills)
  brink_script_test(campaign.${script} ${CMAKE_CURRENT_LIST_DIR}/${script}.sh)
endforeach()
set_property(TEST campaign.campaigns APPEND PROPERTY ENVIRONMENT STAND_IN_CARD=$<TARGET_FILE:stand_in_card>
             STAND_IN_COMPILER=${BRINK_CLANG})

add_executable(test_budget ${CMAKE_CURRENT_LIST_DIR}/budget.c ${PROJECT_SOURCE_DIR}/fuzz/campaign/budget.c)
target_link_libraries(test_budget PRIVATE brink_core PkgConfig::CMOCKA)
add_test(NAME campaign.budget COMMAND test_budget)
