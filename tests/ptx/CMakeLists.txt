add_executable(ptx_tests interpreter_test.cpp memory_model_test.cpp)
target_link_libraries(ptx_tests PRIVATE test_support atomverify_ptx atomverify_stress)
target_compile_options(ptx_tests PRIVATE -O0)
add_test(NAME ptx-interpreter COMMAND ptx_tests ~[nvcc]~[cuda-module]~[backend])
set_tests_properties(ptx-interpreter PROPERTIES LABELS sanitized)

if(NOT cuda IN_LIST ATOMVERIFY_BACKENDS)
  add_test(NAME ptx-backend COMMAND sh -c "echo 'There is no nvcc.'; exit 77")
  set_tests_properties(ptx-backend PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

# A module for the stand-in runtime. OPTIONS end with its sources.
function(add_ptx_module name)
  file(GLOB inputs CONFIGURE_DEPENDS *.cu *.hpp)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "OPTIONS;DEPENDS")
  _atomverify_read_recipe(ptx)
  _atomverify_add_toolchain_options()
  _atomverify_place_recipe(${PROJECT_SOURCE_DIR}/include ${ATOMVERIFY_LIBRARY_DIR})
  list(REMOVE_ITEM recipe_OPTIONS -DATOMVERIFY_INTERPRETED)
  set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.so)
  add_custom_command(OUTPUT ${module}
    COMMAND ${ATOMVERIFY_NVCC} ${recipe_OPTIONS} ${module_OPTIONS} ${recipe_LINK_OPTIONS} -o ${module}
    DEPENDS ${inputs} ${module_DEPENDS}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Building the PTX test module ${name}"
    VERBATIM)
  target_sources(ptx_tests PRIVATE ${module})
endfunction()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/atomverify/*.h*)
add_ptx_module(differential OPTIONS -arch=sm_90 -Xcompiler -O1,-ffp-contract=off differential.cu)
add_ptx_module(runtime OPTIONS -arch=sm_86 runtime.cu)
add_ptx_module(runtime-rdc OPTIONS -arch=sm_86 -rdc=true -Xnvlink --suppress-stack-size-warning
               runtime.cu runtime_other.cu)
add_ptx_module(cuda-module OPTIONS -arch=sm_90 -I ${PROJECT_SOURCE_DIR}/include cuda_module.cu DEPENDS ${headers})
file(GLOB typed_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/types/*)
add_ptx_module(cuda-types OPTIONS -arch=sm_90 -I ${PROJECT_SOURCE_DIR}/include ../types/device.cu
               DEPENDS ${headers} ${typed_sources})

target_sources(ptx_tests PRIVATE backend_test.cpp cuda_module_test.cpp orders_test.cpp runtime_test.cpp)
target_compile_definitions(ptx_tests PRIVATE
  ATOMVERIFY_PTX_MODULES="${CMAKE_CURRENT_BINARY_DIR}"
  ATOMVERIFY_CUDA_RUNTIME="$<TARGET_FILE:atomverify_cuda_runtime>")
add_dependencies(ptx_tests verify)
add_test(NAME ptx-runtime COMMAND ptx_tests [nvcc])
add_test(NAME ptx-cuda-module COMMAND ptx_tests [cuda-module])
add_test(NAME ptx-backend COMMAND ptx_tests [backend])
add_test(NAME ptx-subjects COMMAND env TIME=1ms ${PROJECT_SOURCE_DIR}/ci/check-subjects 1 1 ptx)
add_test(NAME ptx-corpus COMMAND ${PROJECT_SOURCE_DIR}/ci/check-corpus ptx)
set_tests_properties(ptx-subjects ptx-corpus PROPERTIES ENVIRONMENT VERIFY=$<TARGET_FILE:verify>)
set_tests_properties(ptx-subjects ptx-corpus ptx-backend PROPERTIES LABELS sweep)
# The longest starts first, so that the others fit beside it.
set_tests_properties(ptx-backend PROPERTIES COST 200)
