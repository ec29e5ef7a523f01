# One program for each source file.

file(GLOB benchmarks CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS benchmarks)
  cmake_path(GET source STEM name)
  lindley_add_program(benchmark_${name} ${source})
endforeach()
