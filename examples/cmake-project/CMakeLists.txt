# A made-up atomics library, gated by atomverify. docs/gating.md walks through it.
cmake_minimum_required(VERSION 3.22)
project(mylib LANGUAGES CXX)

set(MYLIB_MEMORY_ORDER RELAXED CACHE STRING "The memory order of add: RELAXED, ACQ_REL or SEQ_CST")
set(MYLIB_LOCKS 16 CACHE STRING "How many locks guard min and max")
configure_file(include/mylib/config.hpp.in include/mylib/config.hpp)

add_library(mylib STATIC src/extrema.cpp)
add_library(mylib::mylib ALIAS mylib)
target_include_directories(mylib PUBLIC include ${PROJECT_BINARY_DIR}/include)
target_compile_definitions(mylib PRIVATE MYLIB_LOCKS=${MYLIB_LOCKS})
target_compile_features(mylib PUBLIC cxx_std_17)

enable_testing()
add_subdirectory(tests)
