# How the whole library behaves inside another program. It watches through Linux's C library.

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

add_executable(test_guest guest.cpp)
target_link_libraries(test_guest PRIVATE lindley_test_main lindley::precompiled ${CMAKE_DL_LIBS})
add_test(NAME guest COMMAND test_guest)
set_tests_properties(guest PROPERTIES ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt)
