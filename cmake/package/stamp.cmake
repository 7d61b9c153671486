# Ends a file with a line that names the build of the twin, by which verify knows a module and its
# twin for a pair. The twin is stamped first. The loader ignores what follows an ELF file's end.
# Usage: cmake -DFILE=module-or-twin -DTWIN=twin -P stamp.cmake
if(FILE STREQUAL TWIN)
  file(SHA1 "${TWIN}" digest)
  set(stamp "atomverify build ${digest}")
else()
  file(STRINGS "${TWIN}" stamp REGEX "^atomverify build [0-9a-f]+$")
endif()
file(APPEND "${FILE}" "\n${stamp}")
