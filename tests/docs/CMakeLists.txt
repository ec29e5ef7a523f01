# Runs the examples of the README and the manual, and checks their links and the reference of the headers.

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS extract.py ${pages})
execute_process(COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${CMAKE_CURRENT_BINARY_DIR} ${pages}
                OUTPUT_VARIABLE examples COMMAND_ERROR_IS_FATAL ANY)

add_test(NAME docs_links COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/links.py)
add_test(NAME docs_reference COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/reference.py --check)
if(TARGET lindley-cli)
  add_test(NAME docs_analyses
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/analyses.py $<TARGET_FILE:lindley-cli> ${pages})
endif()

# A manual names results to show them, not to use them.
add_compile_options(-O0 -Wno-unused-variable -Wno-unused-but-set-variable)
set(run ${CMAKE_CURRENT_SOURCE_DIR}/run)

lindley_add_program(docs_pages ${CMAKE_CURRENT_BINARY_DIR}/pages.cpp)
foreach(example IN LISTS examples)
  string(REGEX REPLACE ".*:" "" name ${example})
  if(example MATCHES "^page:")
    add_test(NAME docs_${name} COMMAND ${run} $<TARGET_FILE:docs_pages> ${name})
  else()
    lindley_add_program(docs_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    if(TARGET docs_${name})
      add_test(NAME docs_${name} COMMAND ${run} $<TARGET_FILE:docs_${name}>)
    endif()
  endif()
endforeach()

# The README's first example as it tells users to build it: no library, and no flags of this project.
if(TARGET docs_readme_1)
  set(folders "$<TARGET_PROPERTY:lindley,INTERFACE_INCLUDE_DIRECTORIES>")
  set(program ${CMAKE_CURRENT_BINARY_DIR}/header_only)
  add_test(NAME docs_header_only_build COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -O2 -march=native "-I$<JOIN:${folders},;-I>" readme_1.cpp -o ${program})
  add_test(NAME docs_header_only COMMAND ${run} ${program})
  set_tests_properties(docs_header_only_build PROPERTIES FIXTURES_SETUP header_only COST 1000)
  set_tests_properties(docs_header_only PROPERTIES FIXTURES_REQUIRED header_only)
endif()
