add_library(atomverify_ptx STATIC
  arithmetic.cpp
  decoder.cpp
  device.cpp
  diagnosis.cpp
  fat_binary.cpp
  float_arithmetic.cpp
  integer_arithmetic.cpp
  interpreter.cpp
  launch.cpp
  liveness.cpp
  memory.cpp
  names.cpp
  parser.cpp
  program.cpp
  reachability.cpp
  tokens.cpp
  warp.cpp)
target_include_directories(atomverify_ptx PUBLIC ..)
target_link_libraries(atomverify_ptx
  PUBLIC atomverify_properties
  PRIVATE Boost::headers fmt::fmt ${CMAKE_DL_LIBS})

# A library apart, so that its functions never hide those of the real runtime on `--backend cuda`.
add_library(atomverify_cuda_runtime MODULE runtime/runtime.cpp)
target_include_directories(atomverify_cuda_runtime PRIVATE ..)
set_target_properties(atomverify_cuda_runtime PROPERTIES
  PREFIX "" OUTPUT_NAME runtime CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${ATOMVERIFY_LIBRARY_DIR}/ptx)
add_dependencies(workers atomverify_cuda_runtime)

# With `-cudart none`, nvcc would skip the link of relocatable device code. It gets an empty archive.
file(CONFIGURE OUTPUT ${ATOMVERIFY_LIBRARY_DIR}/ptx/libcudart_static.a CONTENT "!<arch>\n")
