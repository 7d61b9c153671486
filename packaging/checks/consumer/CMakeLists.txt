# What the sample project leaves out: the rest of the API, gates that must fail, and static
# libraries that are harder to compile again.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
enable_testing()
set(CMAKE_DEBUG_POSTFIX d)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Werror)

find_package(atomverify REQUIRED)
find_package(atomverify REQUIRED) # As when two folders of a project both ask.
add_subdirectory(library)

atomverify_add_gate(NAME nested ADAPTER adapter.cpp LINK outer BACKENDS threads
                    SEED 7 ARGS --engine explore)

add_subdirectory(settings)
add_subdirectory(settings_gate)
target_compile_definitions(settings PRIVATE FROM_LATER)

add_library(by_language INTERFACE)
target_compile_definitions(by_language INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:EXCESS=1 + 1>")
atomverify_add_gate(NAME defined ADAPTER adapter.cpp LINK by_language BACKENDS cuda-emulated
                    ARGS --engine sequential)

atomverify_add_gate(NAME interpreted ADAPTER adapter.cpp LINK by_language BACKENDS ptx)
atomverify_add_gate(NAME needs-a-device ADAPTER adapter.cpp BACKENDS hip)

find_package(Catch2 REQUIRED)
add_executable(api_test api_test.cpp)
target_compile_definitions(api_test PRIVATE "HERE=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
target_link_libraries(api_test PRIVATE atomverify::gate Catch2::Catch2WithMain)
