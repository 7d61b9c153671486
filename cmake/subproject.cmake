# atomverify inside another project, by FetchContent or add_subdirectory.
#
# verify gets a build of its own, so that neither project sees the other's flags, build type,
# packages, target names or tests. That build runs only when a gate or a test needs verify.
include(ExternalProject)
include(${CMAKE_CURRENT_LIST_DIR}/package/add_gate.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/package/targets.cmake)

set(ATOMVERIFY_PROGRAM_DIR ${PROJECT_BINARY_DIR}/program CACHE PATH "Where verify is built")
set(ATOMVERIFY_PROGRAM_OPTIONS "" CACHE STRING "More CMake options for the build of verify")

set(settings
  -DCMAKE_BUILD_TYPE:STRING=Release
  -DCMAKE_CXX_FLAGS_RELEASE:STRING=-O2
  -DATOMVERIFY_TESTS:BOOL=OFF
  "-DATOMVERIFY_SUBJECT_FILTER:STRING=^(omp|threads|.*-emulated)/")
foreach(variable IN ITEMS CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_MAKE_PROGRAM
                          CMAKE_PREFIX_PATH CMAKE_SYSROOT CMAKE_TOOLCHAIN_FILE)
  if(${variable})
    list(APPEND settings "-D${variable}:STRING=${${variable}}")
  endif()
endforeach()

# A device backend is built only if some gate names it; atomverify_add_gate keeps this list.
set(gated_toolchains $<TARGET_PROPERTY:atomverify_program,ATOMVERIFY_GATED_TOOLCHAINS>)
string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")

ExternalProject_Add(atomverify_program
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${ATOMVERIFY_PROGRAM_DIR}
  CMAKE_GENERATOR ${generator}
  CMAKE_CACHE_ARGS ${settings}
  CMAKE_ARGS -DATOMVERIFY_CUDA=$<IN_LIST:nvcc,${gated_toolchains}>
             -DATOMVERIFY_HIP=$<IN_LIST:hipcc,${gated_toolchains}>
             -DATOMVERIFY_OPENCL=$<IN_LIST:opencl,${gated_toolchains}>
             ${ATOMVERIFY_PROGRAM_OPTIONS}
  BUILD_ALWAYS ON
  BUILD_BYPRODUCTS ${ATOMVERIFY_PROGRAM_DIR}/bin/verify
                   ${ATOMVERIFY_PROGRAM_DIR}/lib/atomverify/hooks.options
  USES_TERMINAL_BUILD ON
  INSTALL_COMMAND ""
  EXCLUDE_FROM_ALL ON)

_atomverify_add_targets(${ATOMVERIFY_PROGRAM_DIR} ${PROJECT_SOURCE_DIR}/include)
foreach(target IN ITEMS atomverify::verify atomverify::gate atomverify::hooks)
  add_dependencies(${target} atomverify_program)
endforeach()
