# What the headers need, both here and in a project that finds the installed package.

# Eigen's version file rejects every other major version, so the comparison is made here.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "lindley needs Eigen 3.4 or later, found ${Eigen3_VERSION}")
endif()
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)

# What only some systems need.
if(NOT TARGET lindley::system)
  add_library(lindley::system INTERFACE IMPORTED)
  if(NOT WIN32)
    find_package(Iconv REQUIRED)
    target_link_libraries(lindley::system INTERFACE Iconv::Iconv)
  endif()
  # For libc++, which reads no doubles. Whether it is in use only the compiler knows, and then it says so.
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    find_path(LINDLEY_FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h)
    if(LINDLEY_FAST_FLOAT_INCLUDE_DIR)
      target_include_directories(lindley::system INTERFACE ${LINDLEY_FAST_FLOAT_INCLUDE_DIR})
    endif()
  endif()
  if(MINGW)
    target_link_options(lindley::system INTERFACE LINKER:--stack,8388608) # as Linux gives
  endif()
  # Objects have more sections than the old format holds. detail/simd/lanes.hpp explains the moves.
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    target_compile_options(lindley::system INTERFACE -Wa,-mbig-obj,-muse-unaligned-vector-move)
    target_compile_definitions(lindley::system INTERFACE LINDLEY_UNALIGNED_MOVES)
  endif()
endif()

# Only xxHash's header is needed, and Debian's package has no CMake files.
if(NOT TARGET lindley::xxhash)
  find_path(LINDLEY_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
  add_library(lindley::xxhash INTERFACE IMPORTED)
  target_include_directories(lindley::xxhash INTERFACE ${LINDLEY_XXHASH_INCLUDE_DIR})
endif()
