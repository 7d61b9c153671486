cmake_minimum_required(VERSION 3.22)
project(atomverify VERSION 0.1.0 LANGUAGES CXX)

option(ATOMVERIFY_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ATOMVERIFY_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# Most of the time to compile or lint a file goes on its headers, so files are taken in batches.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${ATOMVERIFY_WERROR}>:-Werror>)

find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(pugixml REQUIRED)
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context filesystem program_options)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)

# `verify` finds everything relative to itself: bin/verify, lib/atomverify/, include/atomverify/.
set(ATOMVERIFY_LIBRARY_DIR ${PROJECT_BINARY_DIR}/lib/atomverify)
set(ATOMVERIFY_HOOK_OPTIONS ${ATOMVERIFY_LIBRARY_DIR}/hooks.options)
set(ATOMVERIFY_GENERATED ${PROJECT_BINARY_DIR}/generated)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

add_library(atomverify_adapter INTERFACE)
add_library(atomverify::adapter ALIAS atomverify_adapter)
target_include_directories(atomverify_adapter INTERFACE include)

include(cmake/modules.cmake)

# Each layer sees only the headers of the layers before it.
add_subdirectory(properties)
add_subdirectory(stress)
add_subdirectory(subjects)
add_subdirectory(src)

if(ATOMVERIFY_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
