# Compiles an adapter for a host backend. The built-in subjects and users' modules share this.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

# As in src/adapter/commands.cpp, which gives the reasons.
function(_atomverify_instrument target)
  set(options -w -g1 -fno-lto -U_FORTIFY_SOURCE -U__SANITIZE_THREAD__ -Wp,-fsanitize=thread)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    list(APPEND options -gdwarf-aranges "SHELL:-mllvm -tsan-instrument-read-before-write")
  else()
    list(APPEND options -fno-inline-atomics)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${options}>")
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# Adds two targets. `target` writes `stem`.so, as the code would ship. `target`.instrumented writes
# `stem`.instrumented.so, for exploration and ThreadSanitizer.
function(_atomverify_add_host_module target adapter backend stem)
  _atomverify_read_recipe(${backend})
  cmake_path(GET stem PARENT_PATH folder)
  cmake_path(GET stem FILENAME name)
  foreach(variant IN ITEMS "" .instrumented)
    add_library(${target}${variant} MODULE "${adapter}")
    target_link_libraries(${target}${variant} PRIVATE atomverify::adapter)
    target_compile_options(${target}${variant} PRIVATE ${recipe_OPTIONS})
    target_link_options(${target}${variant} PRIVATE ${recipe_OPTIONS} ${recipe_LINK_OPTIONS})
    set_target_properties(${target}${variant} PROPERTIES
      PREFIX "" OUTPUT_NAME ${name}${variant} LIBRARY_OUTPUT_DIRECTORY "${folder}" UNITY_BUILD OFF)
    # A postfix would come between the name and ".so", where verify does not look for it.
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
      string(TOUPPER "${configuration}" configuration)
      set_target_properties(${target}${variant} PROPERTIES ${configuration}_POSTFIX "")
    endforeach()
  endforeach()
  target_link_options(${target} PRIVATE LINKER:-z,defs)
  _atomverify_instrument(${target}.instrumented)
  target_link_libraries(${target}.instrumented PRIVATE atomverify::hooks)
endfunction()
