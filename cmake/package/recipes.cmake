# The options that build a module. CMake reads them here, and verify is compiled with a copy.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

# _atomverify_recipe(backend TOOLCHAIN host|nvcc|hipcc|opencl NATIVE subject [PREBUILT]
#                    [OPTIONS option...] [LINK_OPTIONS option...])
#
# NATIVE names the backend's default subject, in subjects/. With PREBUILT, CMake compiles its
# built-in subjects and, on the host, the adapters of gates; without, verify does when they run.
# OPTIONS go to the compiler and the linker, ahead of the user's. In them {include} and {lib} are
# atomverify's folders and, unless PREBUILT, {arch} is an architecture and {arch_number} its number.
function(_atomverify_recipe backend)
  set_property(GLOBAL APPEND PROPERTY _atomverify_backends ${backend})
  set_property(GLOBAL PROPERTY _atomverify_recipe_${backend} ${ARGN})
endfunction()

function(_atomverify_backends result)
  get_property(backends GLOBAL PROPERTY _atomverify_backends)
  list(REMOVE_DUPLICATES backends)
  set(${result} ${backends} PARENT_SCOPE)
endfunction()

# Sets recipe_TOOLCHAIN, recipe_OPTIONS and so on.
macro(_atomverify_read_recipe backend)
  get_property(recipe GLOBAL PROPERTY _atomverify_recipe_${backend})
  cmake_parse_arguments(recipe PREBUILT "TOOLCHAIN;NATIVE" "OPTIONS;LINK_OPTIONS" ${recipe})
endmacro()

# Completes the recipe for a plain command, with what a CMake target gets from its project.
macro(_atomverify_add_toolchain_options)
  if(recipe_TOOLCHAIN STREQUAL "nvcc")
    list(PREPEND recipe_OPTIONS --expt-relaxed-constexpr --extended-lambda -Xcompiler -fPIC)
  elseif(recipe_TOOLCHAIN STREQUAL "hipcc")
    list(PREPEND recipe_OPTIONS -fPIC)
  else()
    list(PREPEND recipe_OPTIONS -g1 -fPIC)
  endif()
  list(PREPEND recipe_OPTIONS -std=c++20 -O2)
  list(PREPEND recipe_LINK_OPTIONS -shared -Xlinker -zdefs)
endmacro()

# Fills in the folders of an installation or a build folder.
macro(_atomverify_place_recipe include lib)
  foreach(list IN ITEMS recipe_OPTIONS recipe_LINK_OPTIONS)
    string(REPLACE {include} "${include}" ${list} "${${list}}")
    string(REPLACE {lib} "${lib}" ${list} "${${list}}")
  endforeach()
endmacro()

# The options of an instrumented twin, for `family` gcc or clang.
function(_atomverify_instrumenting_options result family)
  # Behind -Wp the driver does not see the sanitizer, and so links no runtime: the worker is one.
  # The header is to take the branches that it takes in the ordinary build.
  set(common -w -g1 -fno-lto -U_FORTIFY_SOURCE -U__SANITIZE_THREAD__ -Wp,-fsanitize=thread)
  # g++ overlooks the CAS of an `omp atomic` loop; this makes it a call.
  set(gcc -fno-inline-atomics)
  # Without these, clang leaves out the index of lines, and a read that a write follows.
  set(clang -gdwarf-aranges -mllvm -tsan-instrument-read-before-write)
  set(${result} ${common} ${${family}} PARENT_SCOPE)
endfunction()
