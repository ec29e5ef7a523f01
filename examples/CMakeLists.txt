# Programs that use the library as its users do. Those that take no arguments also run as tests.

file(GLOB examples CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  lindley_add_program(example_${name} ${source})
  file(STRINGS ${source} self_contained REGEX "^int main\\(\\)")
  if(self_contained AND TARGET example_${name})
    add_test(NAME example_${name} COMMAND example_${name})
  endif()
endforeach()

foreach(name IN ITEMS digits reading heart_rate retest meta_analysis signal_detection diffusion learning)
  lindley_add_program(example_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}/${name}.cpp)
endforeach()

add_subdirectory(cli)
