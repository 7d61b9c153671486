# Each subject is built ahead of time into lib/atomverify/<backend>/, and described to
# `verify` by a row of builtin_subjects.inc.
add_custom_target(subjects ALL)

# The summary is the first line of the subject's file.
function(atomverify_subject name)
  cmake_parse_arguments(PARSE_ARGV 1 subject "NATIVE" "" "BACKENDS;DEFINITIONS")
  file(GLOB files ${name}.cl ${name}.cpp)
  list(GET files 0 file)
  file(STRINGS ${file} summary LIMIT_COUNT 1)
  string(REGEX REPLACE "^// |\\.$" "" summary "${summary}")
  string(REPLACE "\;" ";" summary "${summary}")
  string(TOLOWER ${subject_NATIVE} native)
  foreach(backend IN LISTS subject_BACKENDS)
    atomverify_add_module(${name} ${backend} ${subject_DEFINITIONS})
    set_property(GLOBAL APPEND_STRING PROPERTY ATOMVERIFY_SUBJECT_ROWS
                 "{\"${name}\", Backend::${backend}, ${native}, \"${summary}\"},\n")
  endforeach()
endfunction()

include(CheckSourceRuns)
set(CMAKE_REQUIRED_LIBRARIES OpenMP::OpenMP_CXX)
set(CMAKE_REQUIRED_FLAGS -O2)
file(READ probes/omp_compare.cpp omp_compare_probe)
if(NOT CMAKE_CROSSCOMPILING)
  check_source_runs(CXX "${omp_compare_probe}" OMP_COMPARE_WORKS)
endif()

atomverify_subject(omp-atomic NATIVE BACKENDS omp
                   DEFINITIONS $<$<BOOL:${OMP_COMPARE_WORKS}>:OMP_COMPARE_WORKS>)
atomverify_subject(std-atomic-ref NATIVE BACKENDS threads)
atomverify_subject(cuda-native NATIVE BACKENDS cuda)
atomverify_subject(hip-native NATIVE BACKENDS hip)
atomverify_subject(opencl-native NATIVE BACKENDS opencl)
atomverify_subject(opencl-float-add BACKENDS opencl)
atomverify_subject(omp-atomic-and-critical BACKENDS omp)
atomverify_subject(omp-critical-per-op BACKENDS omp)
atomverify_subject(lock-table BACKENDS omp threads)
atomverify_subject(omp-capture-min BACKENDS omp)
atomverify_subject(plain BACKENDS omp threads cuda hip opencl)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  atomverify_subject(x86-lock-inc BACKENDS omp threads)
  atomverify_subject(x86-lock-inc-and-lock BACKENDS omp threads)
endif()
atomverify_subject(cas-loop BACKENDS omp threads cuda hip opencl)
atomverify_subject(exchange-float-add BACKENDS omp threads cuda hip opencl)

get_property(rows GLOBAL PROPERTY ATOMVERIFY_SUBJECT_ROWS)
file(CONFIGURE OUTPUT ${ATOMVERIFY_GENERATED}/builtin_subjects.inc CONTENT "${rows}" @ONLY)
