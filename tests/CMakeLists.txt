# One test program for each folder of the library.

find_package(Catch2 REQUIRED)

add_library(lindley_test_main STATIC support/main.cpp)
target_include_directories(lindley_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_features(lindley_test_main PUBLIC cxx_std_20)
target_link_libraries(lindley_test_main PUBLIC Catch2::Catch2)
set(skip_status 77)
target_compile_definitions(lindley_test_main PRIVATE LINDLEY_SKIP_STATUS=${skip_status})
# The work happens in the library; optimising the assertions around it would triple the build time.
target_compile_options(lindley_test_main PUBLIC -O0)

set(usual_tests "~[reference]~[.]")
if(NOT LINDLEY_WORKBOOKS)
  string(APPEND usual_tests "~[workbook]")
endif()

foreach(folder IN LISTS LINDLEY_FOLDERS)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/posix_[^/]*$")
  endif()
  if(sources)
    add_executable(test_${folder} ${sources})
    target_link_libraries(test_${folder} PRIVATE lindley_test_main lindley_${folder})
    lindley_keep_apart(test_${folder})
    add_test(NAME ${folder} COMMAND test_${folder} ${usual_tests} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
  # The tests that need the reference data run apart, so that CTest shows a skip without it.
  foreach(source IN LISTS sources)
    file(STRINGS ${source} tagged REGEX "\\[reference\\]")
    if(tagged)
      add_test(NAME ${folder}_references COMMAND test_${folder} "[reference]" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
      set_tests_properties(${folder}_references PROPERTIES SKIP_RETURN_CODE ${skip_status})
      break()
    endif()
  endforeach()
endforeach()

# A header of Boost 1.74 that these tests reach uses std::unary_function, which libc++ has removed.
if(Boost_VERSION VERSION_LESS 1.80)
  target_compile_definitions(test_family PRIVATE $<$<CXX_COMPILER_ID:Clang,AppleClang>:BOOST_NO_CXX98_FUNCTION_BASE>)
endif()

add_subdirectory(lanes)
add_subdirectory(properties)
# The rest start other programs from a POSIX shell.
if(WIN32 OR CMAKE_CROSSCOMPILING)
  return()
endif()

add_subdirectory(study/mpi)
if(TARGET lindley-cli)
  add_subdirectory(cli)
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_test(NAME layout COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/layout.py)
if(TARGET lindley-cli)
  add_subdirectory(reports)
endif()
add_subdirectory(docs)
add_subdirectory(guest)
