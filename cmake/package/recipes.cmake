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

# _atomverify_backends(result [KEYWORD value]...): those whose recipes have all these values.
function(_atomverify_backends result)
  get_property(backends GLOBAL PROPERTY _atomverify_backends)
  list(REMOVE_DUPLICATES backends)
  while(ARGN)
    list(POP_FRONT ARGN keyword value)
    foreach(backend IN LISTS backends)
      _atomverify_read_recipe(${backend})
      if(NOT recipe_${keyword} STREQUAL value)
        list(REMOVE_ITEM backends ${backend})
      endif()
    endforeach()
  endwhile()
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

# Fills in the folders that targets.cmake has noted.
macro(_atomverify_place_recipe)
  foreach(folder IN ITEMS include lib)
    get_property(place GLOBAL PROPERTY _atomverify_${folder})
    string(REPLACE {${folder}} "${place}" recipe_OPTIONS "${recipe_OPTIONS}")
    string(REPLACE {${folder}} "${place}" recipe_LINK_OPTIONS "${recipe_LINK_OPTIONS}")
  endforeach()
endmacro()

# The options of an instrumented twin, for `family` gcc or clang.
function(_atomverify_instrumenting_options result family)
  # Behind -Wp the driver does not see the sanitizer, and so links no runtime: the worker is one.
  # The header is to take the branches that it takes in the ordinary build.
  set(common -w -g1 -fno-lto -U_FORTIFY_SOURCE -U__SANITIZE_THREAD__ -Wp,-fsanitize=thread)
  # Expanded in place, these would copy or compare a struct unseen.
  list(APPEND common -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memcmp -fno-builtin-memset)
  # Branches and comparisons are announced too, each by a call whose relocation can be found. Only
  # the ordinary module needs call sites.
  list(APPEND common -fsanitize-coverage=trace-pc,trace-cmp -ffunction-sections -fplt
       -fno-optimize-sibling-calls -fno-jump-tables -DATOMVERIFY_NO_CALL_SITES)
  # g++ overlooks the CAS of an `omp atomic` loop; this makes it a call.
  set(gcc -fno-inline-atomics)
  # It also overlooks a struct that is passed by value, unless it may inline the call.
  list(APPEND gcc -fno-semantic-interposition)
  # A switch must stay one, and lines that are alike must keep their own code.
  list(APPEND gcc -fno-tree-switch-conversion -fno-crossjumping -fno-tree-tail-merge -fno-ipa-icf)
  # Without these, clang leaves out the index of lines, and a read that a write follows.
  set(clang -gdwarf-aranges -mllvm -tsan-instrument-read-before-write)
  list(APPEND clang -fsanitize-coverage=no-prune -fno-sanitize-link-runtime)
  # It also leaves out float arithmetic, min and max. This sanitizer runs later, and is told to
  # announce nothing but the atomic updates that are left.
  list(APPEND clang -Wp,-fsanitize=kernel-hwaddress)
  foreach(option IN ITEMS instrument-reads=0 instrument-writes=0 instrument-byval=0 instrument-stack=0
                          instrument-mem-intrinsics=0 instrument-with-calls=1 globals=0)
    list(APPEND clang -mllvm -hwasan-${option})
  endforeach()
  # A volatile access gets hooks of its own.
  list(APPEND gcc --param=tsan-distinguish-volatile=1)
  list(APPEND clang -mllvm -tsan-distinguish-volatile)
  set(${result} ${common} ${${family}} PARENT_SCOPE)
endfunction()
