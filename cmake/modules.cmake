# Builds the built-in subjects ahead of time, with the options that `verify --adapter` uses.
include(${CMAKE_CURRENT_LIST_DIR}/package/host_module.cmake)

option(ATOMVERIFY_CUDA "Build the CUDA backend if nvcc is found" ON)
option(ATOMVERIFY_HIP "Build the HIP backend if hipcc is found" ON)
option(ATOMVERIFY_OPENCL "Build the OpenCL backend if its loader is found" ON)
set(ATOMVERIFY_CUDA_ARCHITECTURES "75;90" CACHE STRING "Compute capabilities of the built-in subjects")
set(ATOMVERIFY_HIP_ARCHITECTURES "gfx90a" CACHE STRING "AMD targets of the built-in subjects")
set(ATOMVERIFY_SUBJECT_FILTER "." CACHE STRING
    "Beside the native subjects, build those whose BACKEND/NAME matches this regular expression")

find_program(ATOMVERIFY_NVCC nvcc PATHS /usr/local/cuda/bin)
find_program(ATOMVERIFY_HIPCC hipcc PATHS /opt/rocm/bin)
find_package(OpenCL QUIET)
find_path(ATOMVERIFY_OPENCL_HPP CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})

set(toolchains host)
if(ATOMVERIFY_CUDA AND ATOMVERIFY_NVCC)
  list(APPEND toolchains nvcc)
endif()
if(ATOMVERIFY_HIP AND ATOMVERIFY_HIPCC)
  list(APPEND toolchains hipcc)
endif()
if(ATOMVERIFY_OPENCL AND OpenCL_FOUND AND ATOMVERIFY_OPENCL_HPP)
  list(APPEND toolchains opencl)
endif()

# Those that need something built here, and have their toolchain.
set(ATOMVERIFY_BACKENDS "")
_atomverify_backends(backends)
foreach(backend IN LISTS backends)
  _atomverify_read_recipe(${backend})
  if(recipe_TOOLCHAIN IN_LIST toolchains AND (recipe_PREBUILT OR recipe_TOOLCHAIN STREQUAL "opencl"))
    list(APPEND ATOMVERIFY_BACKENDS ${backend})
  endif()
endforeach()
message(STATUS "atomverify backends: ${ATOMVERIFY_BACKENDS}")

foreach(family IN ITEMS gcc clang)
  _atomverify_instrumenting_options(options ${family})
  list(JOIN options "\n" options)
  file(CONFIGURE OUTPUT ${ATOMVERIFY_LIBRARY_DIR}/${family}.options CONTENT "${options}\n")
endforeach()

# Findings name a file as subjects/<name>.cpp, wherever it was built.
set(ATOMVERIFY_SHORT_PATHS -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

function(atomverify_add_host_subject name backend)
  set(target subject-${name}-${backend})
  _atomverify_add_host_module(${target} ${name}.cpp ${backend}
                              ${ATOMVERIFY_LIBRARY_DIR}/${backend}/${name})
  foreach(variant IN ITEMS ${target} ${target}.instrumented)
    target_compile_options(${variant} PRIVATE -O2 ${ATOMVERIFY_SHORT_PATHS})
    # ccache may make paths relative, and the prefix maps would then miss them.
    set_target_properties(${variant} PROPERTIES CXX_COMPILER_LAUNCHER "")
    add_dependencies(subjects ${variant})
  endforeach()
  # As with an adapter, only assembly makes call sites worth their time to compile.
  if(NOT name MATCHES "^x86-")
    target_compile_definitions(${target} PRIVATE ATOMVERIFY_NO_CALL_SITES)
  endif()
  target_compile_options(${target}.instrumented PRIVATE -fdebug-prefix-map=${PROJECT_SOURCE_DIR}/=)
endfunction()

# CMake 3.25 knows neither CUDA C++20 nor Debian's HIP, so these are plain commands. Each subject
# is built twice, since system scope takes other functions. The assembly stays for the tests.
function(atomverify_add_gpu_subject name backend)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.h* *.hpp)
  _atomverify_add_toolchain_options()
  _atomverify_place_recipe()
  foreach(variant IN ITEMS "" .system)
    set(module ${ATOMVERIFY_LIBRARY_DIR}/${backend}/${name}${variant}.so)
    set(kept ${PROJECT_BINARY_DIR}/assembly/${backend}/${name}${variant})
    file(MAKE_DIRECTORY ${kept} ${ATOMVERIFY_LIBRARY_DIR}/${backend})
    if(recipe_TOOLCHAIN STREQUAL "nvcc")
      set(command ${ATOMVERIFY_NVCC} --keep --keep-dir ${kept} -x cu)
      foreach(architecture IN LISTS ATOMVERIFY_CUDA_ARCHITECTURES)
        list(APPEND command -gencode arch=compute_${architecture},code=sm_${architecture}
                            -gencode arch=compute_${architecture},code=compute_${architecture})
      endforeach()
      if(ATOMVERIFY_WERROR)
        list(APPEND command -Werror all-warnings)
      endif()
    else()
      set(command ${ATOMVERIFY_HIPCC})
      foreach(architecture IN LISTS ATOMVERIFY_HIP_ARCHITECTURES)
        list(APPEND command --offload-arch=${architecture})
      endforeach()
      if(ATOMVERIFY_WERROR)
        list(APPEND command -Wall -Werror -Wno-unused-command-line-argument)
      endif()
    endif()
    if(variant)
      list(APPEND command -DATOMVERIFY_SYSTEM_SCOPE)
    endif()
    add_custom_command(OUTPUT ${module}
      COMMAND ${command} ${recipe_OPTIONS} -Iinclude subjects/${name}.cpp ${recipe_LINK_OPTIONS} -o ${module}
      DEPENDS ${name}.cpp ${headers}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      COMMENT "Building ${backend} subject ${name}${variant}"
      VERBATIM)
    list(APPEND modules ${module})
  endforeach()
  add_custom_target(subject-${name}-${backend} DEPENDS ${modules})
  add_dependencies(subjects subject-${name}-${backend})
endfunction()

function(atomverify_build_subject name backend)
  _atomverify_read_recipe(${backend})
  if(recipe_TOOLCHAIN STREQUAL "opencl")
    # The device's own compiler builds it when it runs.
    foreach(file IN ITEMS ${name}.cl native.clh)
      configure_file(${file} ${ATOMVERIFY_LIBRARY_DIR}/${backend}/${file} COPYONLY)
    endforeach()
  elseif(NOT recipe_PREBUILT)
    # It is compiled when it runs, for the architecture asked for.
    foreach(file IN ITEMS ${name}.cpp native.hpp gpu_native.hpp)
      configure_file(${file} ${ATOMVERIFY_LIBRARY_DIR}/subjects/${file} COPYONLY)
    endforeach()
  elseif(recipe_TOOLCHAIN STREQUAL "host")
    atomverify_add_host_subject(${name} ${backend})
  elseif(backend IN_LIST ATOMVERIFY_BACKENDS)
    atomverify_add_gpu_subject(${name} ${backend})
  endif()
endfunction()
