# The Python route with NumPy, which ci/setup.sh installs, and with real libraries if .ci/run has added them.
brink_find_python(BRINK_NUMPY_PYTHON numpy)
brink_script_test(python.route ${CMAKE_CURRENT_LIST_DIR}/route.sh ${BRINK_NUMPY_PYTHON})

set(libraries ${PROJECT_BINARY_DIR}/python-libraries)
if(EXISTS ${libraries})
  brink_script_test(python.libraries ${CMAKE_CURRENT_LIST_DIR}/libraries.sh ${libraries})
endif()
