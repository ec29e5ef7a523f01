# What the examples, the benchmarks and the tests share.

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX QUIET)

# A program of one source file, named after it. One that uses MPI is left out where there is none.
function(lindley_add_program target source)
  file(STRINGS ${source} uses_mpi REGEX "^#include .*mpi\\.h")
  if(uses_mpi AND NOT MPI_CXX_FOUND)
    message(STATUS "Without MPI, ${source} is not built")
    return()
  endif()
  cmake_path(GET source STEM name)
  add_executable(${target} ${source})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} UNITY_BUILD OFF)
  target_link_libraries(${target} PRIVATE lindley::precompiled)
  if(uses_mpi)
    target_link_libraries(${target} PRIVATE MPI::MPI_CXX)
  endif()
endfunction()

# In a unity build, gives each of a target's sources a namespace of its own, so that their private names don't
# clash. Their headers are included first, which makes the includes within the namespaces do nothing.
# WITHIN names a namespace that the sources reopen.
function(lindley_keep_apart target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" WITHIN "")
  if(NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  set(includes)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} lines REGEX "^#include ")
    list(APPEND includes ${lines})
    cmake_path(GET source PARENT_PATH folder)
    target_include_directories(${target} PRIVATE ${folder})
  endforeach()
  list(JOIN includes "\n" includes)
  file(CONFIGURE OUTPUT ${target}_includes.hpp CONTENT "#pragma once\n${includes}\n" @ONLY)
  set(opening "#include \"${CMAKE_CURRENT_BINARY_DIR}/${target}_includes.hpp\"\nnamespace LINDLEY_SOURCE {")
  if(arg_WITHIN)
    string(APPEND opening "\nnamespace ${arg_WITHIN} { using namespace ::${arg_WITHIN}; }")
  endif()
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD_UNIQUE_ID LINDLEY_SOURCE
    UNITY_BUILD_CODE_BEFORE_INCLUDE "${opening}"
    UNITY_BUILD_CODE_AFTER_INCLUDE "}")
endfunction()
