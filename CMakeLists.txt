cmake_minimum_required(VERSION 3.21)
project(lindley VERSION 0.1.0 DESCRIPTION "Fast, exact hierarchical Bayesian models" LANGUAGES CXX)

option(LINDLEY_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LINDLEY_BUILD_EXAMPLES "Build the examples, the program and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LINDLEY_NATIVE "Use this processor's vector instructions" ON)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  # -O3 doubles the build time and gains nothing: the hot loops are vectorised by hand.
  string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
  set(CMAKE_CXX_EXTENSIONS OFF)
  if(LINDLEY_NATIVE)
    add_compile_options(-march=native)
  endif()
  add_compile_options(-Wall -Wextra -Wconversion -Wno-sign-conversion)
  # g++ 12 warns about its own AVX-512 intrinsics once Eigen inlines them.
  add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-uninitialized>")
endif()

# Eigen's version file rejects every other major version, so the comparison is made here.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "lindley needs Eigen 3.4 or later, found ${Eigen3_VERSION}")
endif()
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)

add_library(lindley INTERFACE)
add_library(lindley::lindley ALIAS lindley)
target_include_directories(lindley INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(lindley INTERFACE cxx_std_20)
target_link_libraries(lindley INTERFACE Eigen3::Eigen Boost::headers nlohmann_json::nlohmann_json Threads::Threads)

set(LINDLEY_INCLUDE_DIR ${PROJECT_SOURCE_DIR}/include)
include(cmake/precompiled.cmake)

if(LINDLEY_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(LINDLEY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
