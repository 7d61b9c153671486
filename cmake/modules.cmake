# Builds an adapter ahead of time, with the options that `verify --adapter` uses.
function(atomverify_add_module name backend source)
  cmake_parse_arguments(PARSE_ARGV 3 module "" "" "DEFINITIONS")
  set(target subject-${name}-${backend})
  add_library(${target} MODULE ${source})
  target_link_libraries(${target} PRIVATE atomverify::adapter Threads::Threads
                                          $<$<STREQUAL:${backend},omp>:OpenMP::OpenMP_CXX>)
  target_compile_definitions(${target} PRIVATE ${module_DEFINITIONS})
  # Findings name the file as subjects/<name>.cpp, wherever it was built.
  target_compile_options(${target} PRIVATE -O2 -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
  target_link_options(${target} PRIVATE LINKER:-z,defs)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${ATOMVERIFY_LIBRARY_DIR}/${backend})
  add_dependencies(subjects ${target})
endfunction()
