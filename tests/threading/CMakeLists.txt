add_library(threading_adapter MODULE adapter.cpp)
target_link_libraries(threading_adapter PRIVATE atomverify::adapter)

add_executable(threading_test main.cpp)
target_link_libraries(threading_test PRIVATE atomverify_stress)
target_compile_definitions(threading_test PRIVATE ATOMVERIFY_MODULE="$<TARGET_FILE:threading_adapter>")
set_target_properties(threading_test PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(threading_test threading_adapter)
