# A C library and a Fortran library, each with a gate. Both have a fault, so both gates fail.
cmake_minimum_required(VERSION 3.22)
project(c_and_fortran LANGUAGES C Fortran)

find_package(OpenMP REQUIRED)
add_library(counter STATIC counter.c)
add_library(tally STATIC tally.f90)
target_link_libraries(tally PRIVATE OpenMP::OpenMP_Fortran)

enable_language(CXX) # For the adapters.
enable_testing()
find_package(atomverify 0.1 REQUIRED)
atomverify_add_gate(NAME counter ADAPTER counter-adapter.cpp LINK counter)
atomverify_add_gate(NAME tally ADAPTER tally-adapter.cpp LINK tally)
