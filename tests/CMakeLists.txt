find_package(Catch2 REQUIRED)

set(thinning 1)
if(ATOMVERIFY_SANITIZE)
  set(thinning 7)
endif()

add_library(test_support STATIC support/brute_force.cpp support/running.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC atomverify_campaign nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC
  ATOMVERIFY_CATCH_MAJOR=${Catch2_VERSION_MAJOR}
  ATOMVERIFY_THINNING=${thinning}
  ATOMVERIFY_VERIFY="$<TARGET_FILE:verify>"
  ATOMVERIFY_SOURCE="${PROJECT_SOURCE_DIR}")
if(Catch2_VERSION_MAJOR GREATER_EQUAL 3)
  target_link_libraries(test_support PUBLIC Catch2::Catch2WithMain)
else()
  file(CONFIGURE OUTPUT catch_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  add_library(catch_main STATIC ${CMAKE_CURRENT_BINARY_DIR}/catch_main.cpp)
  set_target_properties(catch_main PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(catch_main PRIVATE -O0)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
  target_link_libraries(test_support PUBLIC catch_main)
endif()

add_executable(unit_tests
  unit/axioms_test.cpp
  unit/contract_test.cpp
  unit/device_test.cpp
  unit/diff_test.cpp
  unit/explore_test.cpp
  unit/findings_test.cpp
  unit/frame_test.cpp
  unit/generators_test.cpp
  unit/narrow_float_test.cpp
  unit/operands_test.cpp
  unit/oracle_test.cpp
  unit/report_test.cpp
  unit/scheduling_test.cpp
  unit/series_test.cpp
  unit/shapes_test.cpp
  unit/spins_test.cpp
  unit/storm_engine_test.cpp
  unit/storm_test.cpp
  unit/supervision_test.cpp
  unit/weak_memory_test.cpp)
add_executable(end_to_end_tests
  end_to_end/adapter_test.cpp
  end_to_end/backends_test.cpp
  end_to_end/cache_test.cpp
  end_to_end/campaign_test.cpp
  end_to_end/causes_test.cpp
  end_to_end/emulation_test.cpp
  end_to_end/explore_test.cpp
  end_to_end/faults_test.cpp
  end_to_end/histories_test.cpp
  end_to_end/init_test.cpp
  end_to_end/investigate_test.cpp
  end_to_end/languages_test.cpp
  end_to_end/launcher_test.cpp
  end_to_end/machine_test.cpp
  end_to_end/kill_test.cpp
  end_to_end/operands_test.cpp
  end_to_end/orders_test.cpp
  end_to_end/page_test.cpp
  end_to_end/released_test.cpp
  end_to_end/trust_test.cpp
  end_to_end/types_test.cpp
  end_to_end/usage_test.cpp
  end_to_end/weak_memory_test.cpp)
foreach(tests IN ITEMS unit_tests end_to_end_tests)
  target_link_libraries(${tests} PRIVATE test_support)
  target_compile_options(${tests} PRIVATE -O0)
endforeach()
set_source_files_properties(unit/storm_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(unit_tests PRIVATE atomverify_access_hooks atomverify_call_hooks pugixml::pugixml)

set(compiled ${ATOMVERIFY_BACKENDS})
list(REMOVE_ITEM compiled threads opencl)
list(JOIN compiled " " compiled)
target_compile_definitions(end_to_end_tests PRIVATE ATOMVERIFY_COMPILED_BACKENDS="${compiled}")
add_dependencies(end_to_end_tests verify)

add_subdirectory(ptx)
add_subdirectory(threading)

add_test(NAME unit COMMAND unit_tests)
set_tests_properties(unit PROPERTIES ENVIRONMENT ATOMVERIFY_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache)

add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-layers)

# These need no second core, and so can run beside each other.
foreach(tag IN ITEMS init languages cache causes explore histories operands tsan probe kill weak gpu-adapter
                     builds emulation)
  add_test(NAME ${tag} COMMAND end_to_end_tests [${tag}]~[sweep])
endforeach()

# LeakSanitizer checks from a process of its own, and waits for ever if a test kills that.
set_tests_properties(kill PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)

# Races need the cores to themselves.
function(add_race_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES
    RUN_SERIAL ON TIMEOUT 900 SKIP_RETURN_CODE 77 ENVIRONMENT VERIFY=$<TARGET_FILE:verify>)
endfunction()

foreach(tag IN ITEMS usage adapter examples faults replay machine backends opencl
                     launcher orders types matrix bench page campaign released trust)
  add_race_test(${tag} end_to_end_tests [${tag}]~[sweep])
endforeach()

# ci/check-sanitizers runs these. The tsan engine's worker cannot carry a second sanitizer.
set_tests_properties(unit causes explore probe kill usage adapter builds examples faults replay machine backends
                     opencl emulation types matrix bench page campaign released init PROPERTIES LABELS sanitized)

# Without their device these are skipped. The bundle's test covers the subjects on OpenCL.
foreach(backend IN ITEMS omp threads cuda hip)
  add_race_test(subjects-${backend} env TIME=1500ms ${PROJECT_SOURCE_DIR}/ci/check-subjects 1 1 ${backend})
  set_tests_properties(subjects-${backend} PROPERTIES LABELS sweep)
endforeach()
add_race_test(corpus ${PROJECT_SOURCE_DIR}/ci/check-corpus omp,threads,cuda-emulated)
add_race_test(bundle ${CMAKE_CURRENT_SOURCE_DIR}/check-bundle ${PROJECT_BINARY_DIR})
add_race_test(tutorial ${CMAKE_CURRENT_SOURCE_DIR}/check-tutorial ${PROJECT_BINARY_DIR})
# Some of these faults are in x86 assembly.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_race_test(call-sites end_to_end_tests [call-sites])
  add_race_test(hidden-faults ${PROJECT_SOURCE_DIR}/ci/check-search 1 1)
  add_test(NAME weak-sweep COMMAND end_to_end_tests [weak][sweep])
  set_tests_properties(hidden-faults weak-sweep PROPERTIES LABELS sweep)
endif()

# ci/test leaves the sweeps to .ci/run: long tables of inputs, and tests that wait for a time-out.
foreach(tag IN ITEMS explore histories)
  add_test(NAME ${tag}-sweep COMMAND end_to_end_tests [${tag}][sweep])
endforeach()
foreach(tag IN ITEMS faults opencl)
  add_race_test(${tag}-sweep end_to_end_tests [${tag}][sweep])
endforeach()
set_property(TEST explore-sweep faults-sweep opencl-sweep APPEND PROPERTY LABELS sanitized)
set_property(TEST explore-sweep histories-sweep faults-sweep opencl-sweep examples corpus bundle gpu-adapter
             APPEND PROPERTY LABELS sweep)
# The longest start first, so that the others fit beside them.
set_tests_properties(explore-sweep histories-sweep PROPERTIES COST 100)

set(check_assembly ${CMAKE_CURRENT_SOURCE_DIR}/check-assembly)
foreach(code IN ITEMS cuda sass)
  add_test(NAME assembly-${code} COMMAND ${check_assembly} ${code}
           "$<$<IN_LIST:cuda,${ATOMVERIFY_BACKENDS}>:${PROJECT_BINARY_DIR}>")
endforeach()
add_test(NAME assembly-hip COMMAND ${check_assembly} hip
         "$<$<IN_LIST:hip,${ATOMVERIFY_BACKENDS}>:${ATOMVERIFY_HIPCC}>")
set_tests_properties(assembly-cuda assembly-sass assembly-hip PROPERTIES SKIP_RETURN_CODE 77)
