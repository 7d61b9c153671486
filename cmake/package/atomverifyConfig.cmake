# Read by find_package(atomverify), from <prefix>/lib/cmake/atomverify.
if(CMAKE_VERSION VERSION_LESS 3.22)
  set(atomverify_FOUND FALSE)
  set(atomverify_NOT_FOUND_MESSAGE "atomverify needs CMake 3.22 or later")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/recipes.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/backends/backends.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/add_gate.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")

if(NOT TARGET atomverify::verify)
  get_filename_component(_atomverify_root "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(_atomverify_root "${_atomverify_root}/../../.." ABSOLUTE)
  _atomverify_add_targets("${_atomverify_root}" "${_atomverify_root}/include")
  unset(_atomverify_root)
endif()
