cmake_minimum_required(VERSION 3.22)
project(atomverify VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Checks that an atomics library is atomic")

include(cmake/package/recipes.cmake)
include(stress/backends/backends.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/subproject.cmake)
  return()
endif()

option(ATOMVERIFY_TESTS "Build the tests and benchmarks" ON)
option(ATOMVERIFY_WERROR "Treat warnings as errors" OFF)
set(ATOMVERIFY_SANITIZE "" CACHE STRING "For ci/check-sanitizers: address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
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
set(CMAKE_UNITY_BUILD_BATCH_SIZE 48 CACHE STRING "Files in a batch; 0 for all of a target")
# clang warns of every 16-byte atomic that goes through libatomic, as ours are meant to.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<CXX_COMPILER_ID:Clang>:-Wno-atomic-alignment>
                    $<$<BOOL:${ATOMVERIFY_WERROR}>:-Werror>)

find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
find_package(pugixml REQUIRED)
option(Boost_USE_STATIC_LIBS "Link Boost statically, so that a package does not need it" ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS context filesystem program_options)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)

# `verify` finds everything relative to itself: bin/verify, lib/atomverify/, include/atomverify/.
set(ATOMVERIFY_LIBRARY_DIR ${PROJECT_BINARY_DIR}/lib/atomverify)
set(ATOMVERIFY_HOOK_OPTIONS ${ATOMVERIFY_LIBRARY_DIR}/hooks.options)
set(ATOMVERIFY_GENERATED ${PROJECT_BINARY_DIR}/generated)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

include(cmake/package/targets.cmake)
_atomverify_add_targets(${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/include)
# To a user these are system headers; here they must get warnings and lint.
set_target_properties(atomverify_adapter PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "")

include(cmake/modules.cmake)

# The subjects are built as users build theirs, and so come before the sanitizers' options.
add_subdirectory(subjects)
if(ATOMVERIFY_SANITIZE)
  add_compile_options(-fsanitize=${ATOMVERIFY_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${ATOMVERIFY_SANITIZE})
endif()
# Unoptimised, the oracle and the explorer would be thirty times slower under AddressSanitizer.
if(ATOMVERIFY_SANITIZE MATCHES address)
  add_compile_options(-O1)
endif()

# Ninja compiles in this order, and stress/ has the small batches with which to keep all cores busy.
add_subdirectory(src)
add_subdirectory(properties)
add_subdirectory(stress)
add_subdirectory(packaging)

if(ATOMVERIFY_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
