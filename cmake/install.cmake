# What `cmake --install` and CPack lay down. No installed file names the prefix, so the tree may be moved.
include(CMakePackageConfigHelpers)

install(TARGETS brink EXPORT brink DESTINATION bin)
install(FILES docs/brink.1 DESTINATION share/man/man1)
install(DIRECTORY docs/ DESTINATION share/doc/brink PATTERN brink.1 EXCLUDE)
install(FILES LICENSE DESTINATION share/doc/brink RENAME copyright)

# The program looks for lib/brink beside its own folder, whatever the system calls its library folder.
set_target_properties(brink-lower PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS brink-lower DESTINATION lib/brink)
install(FILES ${BRINK_OWN}/inline.bc DESTINATION lib/brink)
file(GLOB own_files RELATIVE ${BRINK_OWN} ${BRINK_OWN}/*)
foreach(name ${own_files})
  if(IS_SYMLINK ${BRINK_OWN}/${name})
    file(REAL_PATH ${BRINK_OWN}/${name} folder)
    install(DIRECTORY ${folder}/ DESTINATION lib/brink/${name} PATTERN __pycache__ EXCLUDE)
  endif()
endforeach()

install(EXPORT brink NAMESPACE brink:: FILE brink-program.cmake DESTINATION lib/cmake/brink)
write_basic_package_version_file(brink-config-version.cmake COMPATIBILITY SameMajorVersion)
install(DIRECTORY cmake/package/ DESTINATION lib/cmake/brink)
install(FILES ${PROJECT_BINARY_DIR}/brink-config-version.cmake DESTINATION lib/cmake/brink)

execute_process(COMMAND ${BRINK_LLVM_CONFIG} --version OUTPUT_VARIABLE llvm_version COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[0-9]+" llvm_major ${llvm_version})
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The brink project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "fuzzer for the bugs that GPU operators have near 2^31 and 2^32")
set(CPACK_PACKAGE_DESCRIPTION "Runs unmodified CUDA and HIP kernels on giant tensors, on a simulator or a GPU,
and proves each finding with a small case and a standalone reproducer.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# Libraries are found by dpkg-shlibdeps. The rest is what building a target takes.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${llvm_major}, libclang-rt-${llvm_major}-dev, libamdhip64-dev, libdlpack-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "hipcc, librocprim-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, afl++, zip, libglib2.0-dev, libjansson-dev, libxxhash-dev")
include(CPack)
