set(ATOMVERIFY_URL "" CACHE STRING "A git URL to fetch atomverify from; if empty, it must be installed")
set(ATOMVERIFY_TAG main CACHE STRING "The commit or tag to fetch")

if(ATOMVERIFY_URL)
  include(FetchContent)
  FetchContent_Declare(atomverify GIT_REPOSITORY ${ATOMVERIFY_URL} GIT_TAG ${ATOMVERIFY_TAG})
  FetchContent_MakeAvailable(atomverify)
else()
  find_package(atomverify 0.1 REQUIRED)
endif()

atomverify_add_gate(NAME atomics ADAPTER adapter.cpp LINK mylib::mylib
                    CASE 4 BACKENDS omp EXPECT known-findings.toml)

atomverify_add_gate(NAME device-atomics ADAPTER adapter.cpp LINK mylib::mylib
                    CASE 4 BACKENDS cuda-emulated OPTIONAL_BACKENDS cuda)

find_package(Catch2 REQUIRED)
atomverify_add_module(NAME mylib_module ADAPTER adapter.cpp LINK mylib::mylib)
add_executable(contract_test contract_test.cpp)
target_link_libraries(contract_test PRIVATE mylib_module Catch2::Catch2WithMain)
add_test(NAME contract_test COMMAND contract_test)
set_tests_properties(contract_test PROPERTIES RUN_SERIAL ON)
