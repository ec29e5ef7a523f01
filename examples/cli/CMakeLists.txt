# The lindley program. Each file in commands/ registers one command.

find_package(CLI11 2.1 REQUIRED)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
add_library(lindley-commands OBJECT ${commands})
target_include_directories(lindley-commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lindley-commands PUBLIC lindley::precompiled)
# The work happens in the library; optimising the option parser further would only slow the build.
target_compile_options(lindley-commands PUBLIC $<$<CONFIG:Release>:-O1>)
lindley_keep_apart(lindley-commands WITHIN cli)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lindley-cli ${sources})
set_target_properties(lindley-cli PROPERTIES OUTPUT_NAME lindley)
target_link_libraries(lindley-cli PRIVATE lindley-commands CLI11::CLI11)
