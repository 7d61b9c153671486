add_library(atomverify_stress STATIC
  backend.cpp
  engines/judging.cpp
  engines/pair_ledger.cpp
  engines/replay.cpp
  engines/sequential.cpp
  engines/stress.cpp
  executor.cpp
  host/cores.cpp
  host/host_controls.cpp
  host/host_executor.cpp
  host/host_subject.cpp
  host/omp_team.cpp
  host/sweeper.cpp
  host/thread_team.cpp
  worker/protocol.cpp
  worker/shared_breadcrumb.cpp)
target_include_directories(atomverify_stress PUBLIC .)
target_link_libraries(atomverify_stress
  PUBLIC atomverify_properties Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

add_executable(atomverify_worker worker/main.cpp)
target_link_libraries(atomverify_worker PRIVATE atomverify_stress)
set_target_properties(atomverify_worker PROPERTIES
  OUTPUT_NAME atomverify-worker RUNTIME_OUTPUT_DIRECTORY ${ATOMVERIFY_LIBRARY_DIR})
