# The lindley program. Each file in commands/ registers one command.

find_package(CLI11 2.1 REQUIRED)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_executable(lindley-cli main.cpp command.cpp parser.cpp output.cpp supervisor.cpp ${commands})
set_target_properties(lindley-cli PROPERTIES OUTPUT_NAME lindley)
target_include_directories(lindley-cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lindley-cli PRIVATE lindley::precompiled CLI11::CLI11)
# The work happens in the library; optimising the option parser further would only slow the build.
target_compile_options(lindley-cli PRIVATE $<$<CONFIG:Release>:-O1>)
