# Debian's Clang 16 with libc++, the standard library of macOS.

set(CMAKE_CXX_COMPILER clang++-16)
set(CMAKE_CXX_FLAGS_INIT -stdlib=libc++)
