cmake_minimum_required(VERSION 3.25)
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/subproject.cmake)
  return()
endif()

include(cmake/llvm.cmake)
project(brink VERSION 0.2.0 LANGUAGES C)

option(BRINK_DEVELOP "Build the tests, and treat warnings as errors" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE BRINK_VERSION="${PROJECT_VERSION}")
# The simulator computes and checks tensors with AVX2. References must round the same with and without it.
add_compile_options(-march=x86-64-v3 -ffp-contract=off)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wmissing-prototypes
                    $<$<BOOL:${BRINK_DEVELOP}>:-Werror>)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0 jansson libxxhash)

# The program finds its own files here, laid out as they are once installed.
set(BRINK_OWN ${PROJECT_BINARY_DIR}/lib/brink)
file(MAKE_DIRECTORY ${BRINK_OWN})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/fuzz/include ${BRINK_OWN}/include SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/reference ${BRINK_OWN}/reference SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/targets ${BRINK_OWN}/targets SYMBOLIC)

add_library(brink_headers INTERFACE)
target_include_directories(brink_headers INTERFACE fuzz fuzz/include .)
target_link_libraries(brink_headers INTERFACE PkgConfig::LIBRARIES m ${CMAKE_DL_LIBS})

# One library a part. A new file in a part's folder, or a new targets/OP/operator.c, is picked up by itself.
function(brink_part name kind)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  if(sources)
    add_library(brink_${name} ${kind} ${sources})
    target_link_libraries(brink_${name} PUBLIC brink_headers)
  endif()
endfunction()

brink_part(core STATIC fuzz/base/*.c fuzz/case/*.c fuzz/search/*.c fuzz/check/*.c fuzz/compile/*.c
           fuzz/device/*.c fuzz/device/*/*.c fuzz/report/*.c fuzz/boundary/*.c fuzz/known/*.c)
brink_part(operators OBJECT targets/*/operator.c)

file(GLOB parts CONFIGURE_DEPENDS cmake/parts/*.cmake)
foreach(part ${parts})
  include(${part})
endforeach()

include(cmake/install.cmake)

if(BRINK_DEVELOP)
  enable_testing()
  add_subdirectory(tests)
endif()
