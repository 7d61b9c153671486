# Makes the one call that CALL holds, so that its error can be checked.
cmake_minimum_required(VERSION 3.22)
project(misuse LANGUAGES NONE)
enable_testing()
find_package(atomverify REQUIRED)
cmake_language(EVAL CODE "${CALL}")
