# atomverify_add_module(NAME name ADAPTER file [LINK target...] [BACKEND omp|threads])
#
# Compiles an adapter as any other user of the LINK targets is compiled. A target that links `name`
# gets the module's path as a macro: the name in capitals. See docs/gating.md.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/arguments.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/host_module.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/static_libraries.cmake")

function(_atomverify_add_linked_module target adapter backend)
  _atomverify_require_cxx(${caller})
  _atomverify_add_host_module(${target} "${adapter}" ${backend}
                              "${CMAKE_CURRENT_BINARY_DIR}/atomverify-modules/${target}")
  _atomverify_embed_static_libraries(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE ${ARGN})
  target_link_libraries(${target}.instrumented PRIVATE ${ARGN})
endfunction()

function(atomverify_add_module)
  set(caller ${CMAKE_CURRENT_FUNCTION})
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;ADAPTER;BACKEND" "LINK")
  _atomverify_require_arguments(${caller} NAME ADAPTER)
  _atomverify_backends(linked_backends TOOLCHAIN host PREBUILT TRUE)
  _atomverify_require_choice(${caller} BACKEND ${linked_backends})
  _atomverify_require_file(${caller} ADAPTER)
  _atomverify_require_targets(${caller} LINK)
  if(NOT DEFINED arg_BACKEND)
    list(GET linked_backends 0 arg_BACKEND)
  endif()

  set(module ${arg_NAME}.${arg_BACKEND})
  _atomverify_add_linked_module(${module} "${arg_ADAPTER}" ${arg_BACKEND} ${arg_LINK})

  string(MAKE_C_IDENTIFIER ${arg_NAME} macro)
  string(TOUPPER ${macro} macro)
  add_library(${arg_NAME} INTERFACE)
  target_compile_definitions(${arg_NAME} INTERFACE "${macro}=\"$<TARGET_FILE:${module}>\"")
  target_link_libraries(${arg_NAME} INTERFACE atomverify::gate)
  add_dependencies(${arg_NAME} ${module})
endfunction()
