# The driver is a module, so that verify and the worker link no OpenCL runtime.
if(opencl IN_LIST ATOMVERIFY_BACKENDS)
  add_library(atomverify_opencl MODULE driver.cpp)
  target_include_directories(atomverify_opencl PRIVATE ../.. ${PROJECT_SOURCE_DIR}/properties)
  target_include_directories(atomverify_opencl SYSTEM PRIVATE ${ATOMVERIFY_OPENCL_HPP})
  target_compile_definitions(atomverify_opencl PRIVATE
    CL_TARGET_OPENCL_VERSION=200 CL_HPP_ENABLE_EXCEPTIONS
    CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
  target_link_libraries(atomverify_opencl PRIVATE atomverify::adapter Boost::headers OpenCL::OpenCL)
  set_target_properties(atomverify_opencl PROPERTIES
    PREFIX "" OUTPUT_NAME driver LIBRARY_OUTPUT_DIRECTORY ${ATOMVERIFY_LIBRARY_DIR}/opencl)
  add_dependencies(workers atomverify_opencl)
endif()
