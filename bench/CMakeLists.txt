add_executable(bench-throughput throughput.cpp)
target_link_libraries(bench-throughput PRIVATE atomverify_campaign)
set_target_properties(bench-throughput PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(bench-throughput atomverify_worker subjects)
