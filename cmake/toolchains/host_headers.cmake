# Lends a cross build Debian's libraries that are only headers, without the C library that lies beside them.

if(NOT CMAKE_CXX_COMPILER_LOADED)
  set(lent ${CMAKE_BINARY_DIR}/host_headers)
  file(MAKE_DIRECTORY ${lent})
  foreach(name boost catch2 CLI nlohmann xxhash.h)
    file(CREATE_LINK /usr/include/${name} ${lent}/${name} SYMBOLIC)
  endforeach()
  set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${lent})
  set(LINDLEY_XXHASH_INCLUDE_DIR ${lent} CACHE PATH "")
  file(GLOB host_packages /usr/lib/*-linux-gnu/cmake)
  list(APPEND CMAKE_PREFIX_PATH /usr ${host_packages})
  # These would need libraries that are built for the other system.
  set(LINDLEY_WORKBOOKS OFF CACHE BOOL "")
  set(CMAKE_DISABLE_FIND_PACKAGE_MPI ON)
  set(CMAKE_PROJECT_INCLUDE ${CMAKE_CURRENT_LIST_FILE})
else()
  # Read again once the compiler is known: CMake passes no folder that it takes for the compiler's own.
  list(APPEND CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES /usr/include)
endif()
