# A gate in a folder whose settings must not reach the library's copies.
add_compile_definitions(OF_THE_GATE)
add_compile_options(-DOF_THE_GATE)
add_definitions(-DOF_THE_GATE=1)
string(APPEND CMAKE_CXX_FLAGS " -DOF_THE_GATE")
string(APPEND CMAKE_CXX_FLAGS_DEBUG " -DOF_THE_GATE")
file(CONFIGURE OUTPUT of_the_gate.hpp CONTENT "")
include_directories(${CMAKE_CURRENT_BINARY_DIR})
add_library(for_all_targets INTERFACE)
target_compile_definitions(for_all_targets INTERFACE OF_THE_GATE)
link_libraries(for_all_targets)

atomverify_add_gate(NAME settings ADAPTER ../adapter.cpp LINK settings ARGS --engine explore)
