add_library(atomverify_stress STATIC
  backend.cpp
  device/device_executor.cpp
  device/host_partner.cpp
  device/launch_plan.cpp
  device/placement.cpp
  engines/judging.cpp
  engines/pair_ledger.cpp
  engines/replay.cpp
  engines/sequential.cpp
  engines/storm.cpp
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

if(opencl IN_LIST ATOMVERIFY_BACKENDS)
  add_library(atomverify_opencl MODULE opencl/driver.cpp opencl/program.cpp)
  target_include_directories(atomverify_opencl PRIVATE . ../properties)
  target_include_directories(atomverify_opencl SYSTEM PRIVATE ${ATOMVERIFY_OPENCL_HPP})
  target_compile_definitions(atomverify_opencl PRIVATE
    CL_TARGET_OPENCL_VERSION=200 CL_HPP_ENABLE_EXCEPTIONS
    CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
  target_link_libraries(atomverify_opencl PRIVATE atomverify::adapter Boost::headers OpenCL::OpenCL)
  set_target_properties(atomverify_opencl PROPERTIES
    PREFIX "" OUTPUT_NAME driver LIBRARY_OUTPUT_DIRECTORY ${ATOMVERIFY_LIBRARY_DIR}/opencl)
  add_dependencies(atomverify_worker atomverify_opencl)
endif()
