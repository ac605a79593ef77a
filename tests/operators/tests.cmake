# Each agree_NAME.py holds some references against NumPy; each NAME.sh drives the program.
add_executable(dump_cases ${CMAKE_CURRENT_LIST_DIR}/dump.c $<TARGET_OBJECTS:brink_operators>)
target_link_libraries(dump_cases PRIVATE brink_core)

brink_find_python(BRINK_NUMPY_PYTHON numpy)

# Without NumPy these fail by the name of the missing program; ci/setup.sh installs it.
file(GLOB comparisons CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/agree_*.py)
foreach(comparison ${comparisons})
  cmake_path(GET comparison STEM name)
  add_test(NAME operators.${name} COMMAND ${BRINK_NUMPY_PYTHON} -B ${comparison} $<TARGET_FILE:dump_cases>)
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.sh)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  brink_script_test(operators.${name} ${script})
endforeach()
