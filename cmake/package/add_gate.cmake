# atomverify_add_gate(NAME name ADAPTER file [LINK target...] [CASE 1|2|3|4|all]
#                     [BACKENDS backend...] [OPTIONAL_BACKENDS backend...]
#                     [EXPECT file] [SEED n|random] [TIME time] [ARGS argument...])
#
# Registers one CTest test, `name`.`backend`, for each backend. See docs/gating.md.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/add_module.cmake")

# The start of a command with which verify compiles the adapter itself, as a user of the given
# targets. Their folders and definitions may depend on the language, which add_test cannot evaluate,
# so they reach verify through a generated file.
function(_atomverify_compiling_command result test adapter)
  set(lines "")
  foreach(target IN LISTS ARGN)
    set(folders "$<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>")
    set(macros "$<TARGET_PROPERTY:${target},INTERFACE_COMPILE_DEFINITIONS>")
    string(APPEND lines "$<$<BOOL:$<JOIN:${folders},>>:-I$<JOIN:${folders},\n-I>>\n"
                        "$<$<BOOL:$<JOIN:${macros},>>:-D$<JOIN:${macros},\n-D>>\n")
  endforeach()
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/atomverify-arguments/${test}-$<CONFIG>")
  file(GENERATE OUTPUT "${stem}-$<COMPILE_LANGUAGE>.txt" CONTENT "${lines}")

  get_property(enabled_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(language_of_nvcc CUDA)
  set(language_of_hipcc HIP)
  set(language "${language_of_${recipe_TOOLCHAIN}}")
  if(NOT language IN_LIST enabled_languages)
    set(language CXX)
    _atomverify_require_cxx(${caller})
  endif()
  set(command "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/append-arguments" "${stem}-${language}.txt"
              $<TARGET_FILE:atomverify::verify> --adapter "${adapter}")
  if(recipe_TOOLCHAIN STREQUAL "host")
    list(APPEND command --compiler "${CMAKE_CXX_COMPILER}")
  elseif(recipe_TOOLCHAIN STREQUAL "nvcc" AND CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA")
    list(APPEND command --device-compiler "${CMAKE_CUDA_COMPILER}")
  endif()
  set(${result} "${command}" PARENT_SCOPE)
endfunction()

# The options that all of a gate's tests share, from the `arg_` variables.
function(_atomverify_search_options result)
  set(options "")
  if(NOT DEFINED arg_SEED)
    set(arg_SEED 1)
  elseif(arg_SEED STREQUAL "random")
    unset(arg_SEED)
  elseif(NOT arg_SEED MATCHES "^[0-9]+$")
    message(FATAL_ERROR "atomverify_add_gate: SEED takes a number or 'random', not '${arg_SEED}'")
  endif()
  foreach(keyword IN ITEMS CASE EXPECT SEED TIME)
    if(DEFINED arg_${keyword})
      string(TOLOWER --${keyword} option)
      list(APPEND options ${option} "${arg_${keyword}}")
    endif()
  endforeach()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

function(atomverify_add_gate)
  set(caller ${CMAKE_CURRENT_FUNCTION})
  _atomverify_backends(known_backends)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;ADAPTER;CASE;EXPECT;SEED;TIME"
                        "LINK;BACKENDS;OPTIONAL_BACKENDS;ARGS")
  _atomverify_require_arguments(${caller} NAME ADAPTER)
  _atomverify_require_choice(${caller} CASE 1 2 3 4 all)
  _atomverify_require_choice(${caller} BACKENDS ${known_backends})
  _atomverify_require_choice(${caller} OPTIONAL_BACKENDS ${known_backends})
  _atomverify_require_file(${caller} ADAPTER)
  _atomverify_require_targets(${caller} LINK)
  if(DEFINED arg_EXPECT)
    _atomverify_require_file(${caller} EXPECT)
  endif()
  _atomverify_search_options(search)
  if(NOT CMAKE_TESTING_ENABLED)
    message(WARNING "${caller}: CTest will not see ${arg_NAME} unless the project calls enable_testing()")
  endif()

  set(backends ${arg_BACKENDS} ${arg_OPTIONAL_BACKENDS})
  if(NOT backends)
    list(GET known_backends 0 backends)
  endif()
  list(REMOVE_DUPLICATES backends)

  # Builds all that the tests need: verify, the modules, and the targets' generated headers.
  set(gate ${arg_NAME}.gate)
  add_custom_target(${gate} ALL)
  add_dependencies(${gate} atomverify::verify ${arg_LINK})
  set(reports "${CMAKE_BINARY_DIR}/atomverify-reports")
  file(MAKE_DIRECTORY "${reports}")

  foreach(backend IN LISTS backends)
    set(test ${arg_NAME}.${backend})
    _atomverify_read_recipe(${backend})
    if(TARGET atomverify_program)
      set_property(TARGET atomverify_program APPEND PROPERTY ATOMVERIFY_GATED_TOOLCHAINS ${recipe_TOOLCHAIN})
    endif()
    if(recipe_TOOLCHAIN STREQUAL "host" AND recipe_PREBUILT)
      _atomverify_add_linked_module(${test} "${arg_ADAPTER}" ${backend} ${arg_LINK})
      add_dependencies(${gate} ${test})
      set(command atomverify::verify --module $<TARGET_FILE:${test}>)
    else()
      _atomverify_compiling_command(command ${test} "${arg_ADAPTER}" ${arg_LINK})
    endif()
    add_test(NAME ${test}
             COMMAND ${command} --backend ${backend} ${search}
                     --json "${reports}/${test}.json" --junit "${reports}/${test}.xml" ${arg_ARGS})
    # Races show only while the threads really run at once.
    set_tests_properties(${test} PROPERTIES RUN_SERIAL ON LABELS atomverify
                         ENVIRONMENT "ATOMVERIFY_CACHE=${CMAKE_BINARY_DIR}/atomverify-cache")
    if(backend IN_LIST arg_OPTIONAL_BACKENDS)
      set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 4)
    endif()
  endforeach()
endfunction()
