# The program for any x86-64 processor. Eigen's types depend on the instruction set, so one executable can't mix
# them: the project is built once for each level, and a launcher picks among the results.

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  message(FATAL_ERROR "The portable program is for Linux on x86-64; elsewhere, set LINDLEY_NATIVE=OFF")
endif()

include(ExternalProject)

set(programs_dir ${CMAKE_INSTALL_LIBEXECDIR}/lindley)
string(REPLACE ";" "|" prefixes "${CMAKE_PREFIX_PATH}")
foreach(level x86-64 x86-64-v3 x86-64-v4)
  ExternalProject_Add(lindley-${level}
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${CMAKE_CURRENT_BINARY_DIR}/${level}
    LIST_SEPARATOR |
    CMAKE_ARGS -DLINDLEY_NATIVE=OFF -DLINDLEY_BUILD_TESTS=OFF -DCMAKE_EXE_LINKER_FLAGS=-s
               -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
               -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_PREFIX_PATH=${prefixes}
               -DCMAKE_BUILD_TYPE=${CMAKE_BUILD_TYPE} "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} -march=${level}"
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target lindley-cli
    BUILD_ALWAYS ON
    USES_TERMINAL_BUILD ON
    INSTALL_COMMAND "")
  install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/${level}/examples/cli/lindley DESTINATION ${programs_dir}/${level})
endforeach()

file(RELATIVE_PATH launcher_to_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/lindley)
add_executable(lindley-launcher main.cpp)
set_target_properties(lindley-launcher PROPERTIES OUTPUT_NAME lindley)
target_compile_features(lindley-launcher PRIVATE cxx_std_20)
target_compile_options(lindley-launcher PRIVATE -march=x86-64)
target_compile_definitions(lindley-launcher PRIVATE LINDLEY_PROGRAMS="${launcher_to_programs}")
install(TARGETS lindley-launcher)
