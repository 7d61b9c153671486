add_library(bench_hammer STATIC hammer.cpp)
target_link_libraries(bench_hammer PUBLIC atomverify_campaign)

function(add_benchmark name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE bench_hammer)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_dependencies(${name} verify)
endfunction()

add_benchmark(bench-usual-test usual_test.cpp)
add_benchmark(bench-figures device_throughput.cpp exploration.cpp main.cpp storm_check.cpp
                            stress_throughput.cpp time_to_witness.cpp whole_run.cpp)
target_include_directories(bench-figures PRIVATE ../tests)
target_link_libraries(bench-figures PRIVATE atomverify_access_hooks atomverify_call_hooks)
target_compile_definitions(bench-figures PRIVATE ATOMVERIFY_SOURCE="${PROJECT_SOURCE_DIR}")
