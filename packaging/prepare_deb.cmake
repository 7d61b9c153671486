# Run by CPack on the staged files: works out the .deb's dependencies and follows Debian's layout.
# CPack's own search would make every GPU runtime a requirement, though verify starts without them.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(staged ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})

# dpkg-shlibdeps wants to run in a source package, on files under a folder that holds DEBIAN.
file(MAKE_DIRECTORY ${CPACK_TEMPORARY_DIRECTORY}/DEBIAN)
set(source_package ${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps)
file(WRITE ${source_package}/debian/control "")

list(TRANSFORM CPACK_ATOMVERIFY_HOST_BACKENDS REPLACE ".+" "${staged}/lib/atomverify/\\0/*.so" OUTPUT_VARIABLE for_the_host)
file(GLOB required ${staged}/bin/* ${staged}/lib/atomverify/*-worker ${for_the_host})
file(GLOB_RECURSE for_devices ${staged}/lib/atomverify/*.so)
list(REMOVE_ITEM for_devices ${required})
execute_process(
  COMMAND dpkg-shlibdeps -O --warnings=0 --ignore-missing-info ${required} -dSuggests ${for_devices}
  WORKING_DIRECTORY ${source_package} OUTPUT_VARIABLE fields COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${CPACK_TEMPORARY_DIRECTORY}/DEBIAN)

string(REGEX MATCH "shlibs:Depends=([^\n]*)" _ "${fields}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}, g++ | c++-compiler, universal-ctags")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.22)")
if(fields MATCHES "shlibs:Suggests=([^\n]+)")
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", ${CMAKE_MATCH_1}")
endif()

file(RENAME ${staged}/share/zsh/site-functions ${staged}/share/zsh/vendor-completions)
if(EXISTS ${staged}/share/man/man1/verify.1)
  execute_process(COMMAND gzip -9n ${staged}/share/man/man1/verify.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
