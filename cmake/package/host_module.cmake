# Compiles an adapter for a host backend. The built-in subjects and users' modules share this.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

function(_atomverify_instrument target)
  # Each language may have a compiler of another family.
  foreach(language IN ITEMS C CXX Fortran)
    _atomverify_instrumenting_options(for_gcc gcc)
    _atomverify_instrumenting_options(for_clang clang)
    if(language STREQUAL "Fortran")
      list(TRANSFORM for_gcc REPLACE "^-Wp," "") # Its preprocessor runs apart, or not at all.
    endif()
    list(JOIN for_gcc " " for_gcc)
    list(JOIN for_clang " " for_clang)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANG_AND_ID:${language},GNU>:SHELL:${for_gcc}>"
      "$<$<COMPILE_LANG_AND_ID:${language},Clang,ARMClang,FujitsuClang,IBMClang>:SHELL:${for_clang}>")
  endforeach()
  get_property(headers GLOBAL PROPERTY _atomverify_include)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:-include \"${headers}/atomverify/module/announcements.h\">")
  foreach(language IN ITEMS C CXX)
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
                 sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile-announced")
  endforeach()
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# Adds two targets. `target` writes `stem`.so, as the code would ship. `target`.instrumented writes
# `stem`.instrumented.so, for exploration and ThreadSanitizer.
function(_atomverify_add_host_module target adapter backend stem)
  _atomverify_read_recipe(${backend})
  _atomverify_place_recipe()
  cmake_path(GET stem PARENT_PATH folder)
  cmake_path(GET stem FILENAME name)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.so
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  foreach(variant IN ITEMS .instrumented "")
    add_library(${target}${variant} MODULE "${adapter}")
    target_link_libraries(${target}${variant} PRIVATE atomverify::adapter)
    target_compile_options(${target}${variant} PRIVATE ${recipe_OPTIONS})
    target_link_options(${target}${variant} PRIVATE ${recipe_OPTIONS} ${recipe_LINK_OPTIONS})
    set_target_properties(${target}${variant} PROPERTIES
      PREFIX "" OUTPUT_NAME ${name}${variant} LIBRARY_OUTPUT_DIRECTORY "${folder}" UNITY_BUILD OFF)
    # A compiler outside the system's folders may need its own runtime libraries.
    if(NOT runtime MATCHES "^(/usr)?/lib" AND IS_ABSOLUTE "${runtime}")
      file(REAL_PATH "${runtime}" runtime)
      cmake_path(GET runtime PARENT_PATH runtime_folder)
      set_property(TARGET ${target}${variant} APPEND PROPERTY BUILD_RPATH "${runtime_folder}")
    endif()
    # A postfix would come between the name and ".so", where verify does not look for it.
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
      string(TOUPPER "${configuration}" configuration)
      set_target_properties(${target}${variant} PROPERTIES ${configuration}_POSTFIX "")
    endforeach()
    add_custom_command(TARGET ${target}${variant} POST_BUILD VERBATIM
      COMMAND ${CMAKE_COMMAND} -DFILE=$<TARGET_FILE:${target}${variant}>
              -DTWIN=$<TARGET_FILE:${target}.instrumented> -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/stamp.cmake")
  endforeach()
  add_dependencies(${target} ${target}.instrumented)
  set_property(TARGET ${target} PROPERTY LINK_DEPENDS $<TARGET_FILE:${target}.instrumented>)
  target_link_options(${target} PRIVATE LINKER:-z,defs)
  _atomverify_instrument(${target}.instrumented)
  target_link_libraries(${target}.instrumented PRIVATE atomverify::hooks)
  # A linker cannot both strip a module and keep its relocations. The last such option counts.
  get_target_property(options ${target}.instrumented LINK_OPTIONS)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" configuration)
  foreach(flags IN ITEMS CMAKE_CXX_FLAGS CMAKE_MODULE_LINKER_FLAGS)
    string(APPEND options " ${${flags}} ${${flags}_${configuration}} ")
  endforeach()
  if(" ${options}" MATCHES "[ ;,:](-s|--strip-all)[ ;,>]")
    target_link_options(${target}.instrumented PRIVATE LINKER:--strip-debug)
  endif()
endfunction()
