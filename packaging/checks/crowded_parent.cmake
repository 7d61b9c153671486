# Included into the sample project, to make it a hard parent for FetchContent: it takes the names
# of atomverify's own targets, and sets an option under which verify does not compile.
foreach(name IN ITEMS verify workers subjects man-page)
  add_custom_target(${name})
endforeach()
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Werror)
set(CMAKE_CXX_FLAGS -fno-rtti)

function(require_undisturbed)
  if(CMAKE_BUILD_TYPE OR DEFINED CACHE{Boost_DIR} OR DEFINED CACHE{CPACK_SOURCE_TGZ})
    message(FATAL_ERROR "atomverify's own configuration has leaked into its parent")
  endif()
endfunction()
cmake_language(DEFER CALL require_undisturbed)
