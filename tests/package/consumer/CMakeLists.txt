# A user's project. WAY says how it gets lindley, SOURCE from where, and LIBRARY which of its targets it links.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(WAY STREQUAL find_package)
  find_package(lindley 0.1 REQUIRED)
elseif(WAY STREQUAL add_subdirectory)
  add_subdirectory(${SOURCE} lindley)
else()
  include(FetchContent)
  FetchContent_Declare(lindley GIT_REPOSITORY ${SOURCE} GIT_TAG main)
  FetchContent_MakeAvailable(lindley)
endif()

# The same two sources as translation units of one program, and as two shared libraries.
add_library(units OBJECT fitting.cpp reading.cpp)
set_target_properties(units PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(units PUBLIC ${LIBRARY})
add_executable(together main.cpp)
target_link_libraries(together PRIVATE units)

foreach(part fitting reading)
  add_library(${part} SHARED $<FILTER:$<TARGET_OBJECTS:units>,INCLUDE,/${part}[.]cpp>)
  set_target_properties(${part} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${part} PRIVATE ${LIBRARY})
endforeach()
target_link_libraries(reading PRIVATE fitting)
add_executable(apart main.cpp)
target_link_libraries(apart PRIVATE reading)
