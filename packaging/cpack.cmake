# `cpack` writes a tarball, and a .deb where Debian's tools are installed.
set(CPACK_GENERATOR TGZ)
find_program(ATOMVERIFY_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(ATOMVERIFY_DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_CONTACT "atomverify" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_PACKAGE_FILE_NAME atomverify-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Races mixed atomic operations on one address, on OpenMP, threads, CUDA, HIP or
OpenCL, and checks that some serial order explains every outcome.")
_atomverify_backends(CPACK_ATOMVERIFY_HOST_BACKENDS TOOLCHAIN host)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/prepare_deb.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
