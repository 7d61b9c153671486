# `inner` is reached only through a private link, and its source is generated while building.
add_custom_command(OUTPUT inner.cpp
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/inner.cpp.in inner.cpp VERBATIM)
add_library(inner STATIC inner.cpp)
set_source_files_properties(inner.cpp PROPERTIES COMPILE_DEFINITIONS ORDER=__ATOMIC_RELAXED)

add_library(outer STATIC outer.cpp)
set_target_properties(outer PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(outer PRIVATE inner)
target_compile_definitions(outer INTERFACE "FETCH_ADD=outer_add")
