# Defines `copy` and `copy`.instrumented, empty, in a folder that has shed what it inherited from
# the gate's. static_libraries.cmake fills them.
foreach(property IN ITEMS COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES LINK_LIBRARIES)
  set_property(DIRECTORY PROPERTY ${property})
endforeach()
get_directory_property(variables VARIABLES)
list(FILTER variables INCLUDE REGEX "^CMAKE_([A-Za-z]+_FLAGS(_[A-Z0-9_]+)?|INCLUDE_CURRENT_DIR)$")
foreach(variable IN LISTS variables)
  set(${variable} "")
endforeach()

foreach(target IN ITEMS ${copy} ${copy}.instrumented)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL)
endforeach()
