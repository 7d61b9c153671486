# Brings a project's static libraries into a module, without changing how the project builds them.
#
# A module can hold only position-independent code, and exploration sees only instrumented code.
# So a library's sources are compiled again, with the options of the library and of its folder. The
# copies are defined in library_copy/, which sheds those of the gate's folder. The linker takes their
# objects first, and then needs nothing from the archive.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

# The static libraries that the given targets link, at any depth.
function(_atomverify_static_libraries result)
  set(pending ${ARGN})
  set(seen "")
  set(libraries "")
  while(NOT "${pending}" STREQUAL "")
    list(POP_FRONT pending target)
    string(REGEX REPLACE "^\\$<(LINK_ONLY|BUILD_INTERFACE):(.*)>$" "\\2" target "${target}")
    if(NOT TARGET "${target}")
      continue()
    endif()
    get_property(target TARGET ${target} PROPERTY NAME) # Sees through an alias.
    if(target IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${target})
    get_property(type TARGET ${target} PROPERTY TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
      list(APPEND libraries ${target})
    endif()
    get_property(linked TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(APPEND pending ${linked})
  endwhile()
  set(${result} "${libraries}" PARENT_SCOPE)
endfunction()

function(_atomverify_copy_sources library copy)
  get_property(sources TARGET ${library} PROPERTY SOURCES)
  get_property(source_folder TARGET ${library} PROPERTY SOURCE_DIR)
  get_property(binary_folder TARGET ${library} PROPERTY BINARY_DIR)
  foreach(source IN LISTS sources)
    if(NOT source MATCHES "\\$<")
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${source_folder}" OUTPUT_VARIABLE written)
      if(EXISTS "${written}")
        set(source "${written}")
      else()
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${binary_folder}")
      endif()
      # A source's properties are visible only in the folder that set them.
      foreach(property IN ITEMS GENERATED HEADER_FILE_ONLY LANGUAGE COMPILE_DEFINITIONS
                                COMPILE_FLAGS COMPILE_OPTIONS INCLUDE_DIRECTORIES
                                Fortran_FORMAT Fortran_PREPROCESS)
        get_source_file_property(value "${source}" TARGET_DIRECTORY ${library} ${property})
        if(value)
          set_property(SOURCE "${source}" TARGET_DIRECTORY ${copy} PROPERTY ${property} "${value}")
        endif()
      endforeach()
    endif()
    list(APPEND copied "${source}")
  endforeach()
  target_sources(${copy} PRIVATE ${copied})
endfunction()

# What the library takes from its folder: variables and definitions.
function(_atomverify_copy_folder_settings library copy)
  get_property(folder TARGET ${library} PROPERTY SOURCE_DIR)
  get_property(binary_folder TARGET ${library} PROPERTY BINARY_DIR)
  get_directory_property(definitions DIRECTORY "${binary_folder}" COMPILE_DEFINITIONS)
  set_property(TARGET ${copy} APPEND PROPERTY COMPILE_DEFINITIONS "${definitions}")
  get_directory_property(includes_itself DIRECTORY "${binary_folder}" DEFINITION CMAKE_INCLUDE_CURRENT_DIR)
  if(includes_itself)
    target_include_directories(${copy} BEFORE PRIVATE "${binary_folder}" "${folder}")
  endif()
  get_property(own_flags TARGET ${library} PROPERTY COMPILE_FLAGS)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(options "")
  foreach(language IN LISTS languages)
    get_directory_property(flags DIRECTORY "${binary_folder}" DEFINITION CMAKE_${language}_FLAGS)
    get_property(standard TARGET ${library} PROPERTY ${language}_STANDARD)
    if(standard)
      string(REGEX REPLACE "-std=[^ ]+" "" flags "${flags}")
    endif()
    foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
      string(TOUPPER ${configuration} configuration)
      get_directory_property(more DIRECTORY "${binary_folder}" DEFINITION CMAKE_${language}_FLAGS_${configuration})
      string(APPEND flags " $<$<CONFIG:${configuration}>:${more}>")
    endforeach()
    list(APPEND options "$<$<COMPILE_LANGUAGE:${language}>:SHELL:${flags} ${own_flags}>")
  endforeach()
  target_compile_options(${copy} BEFORE PRIVATE "${options}")
endfunction()

# Makes the library's two copies compile as it does, but position-independent.
function(_atomverify_fill_copies library)
  foreach(copy IN ITEMS atomverify_copy_of_${library} atomverify_copy_of_${library}.instrumented)
    _atomverify_copy_sources(${library} ${copy})
    foreach(property IN ITEMS COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS
                              INCLUDE_DIRECTORIES PRECOMPILE_HEADERS)
      set_property(TARGET ${copy} PROPERTY ${property} "$<TARGET_PROPERTY:${library},${property}>")
    endforeach()
    foreach(property IN ITEMS C_EXTENSIONS C_STANDARD C_VISIBILITY_PRESET CXX_EXTENSIONS CXX_STANDARD
                              CXX_VISIBILITY_PRESET Fortran_FORMAT Fortran_PREPROCESS
                              UNITY_BUILD VISIBILITY_INLINES_HIDDEN)
      get_property(value TARGET ${library} PROPERTY ${property})
      set_property(TARGET ${copy} PROPERTY ${property} ${value})
    endforeach()
    _atomverify_copy_folder_settings(${library} ${copy})
    # The library's own build has given its warnings. Its own flags may hold -fno-pic or -fPIE.
    target_compile_options(${copy} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:-w -fPIC>")
    target_compile_options(${copy} PRIVATE "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:SHELL:-w -fPIC>")
    get_property(folder TARGET ${copy} PROPERTY BINARY_DIR)
    set_target_properties(${copy} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF
                                             Fortran_MODULE_DIRECTORY "${folder}/${copy}.modules")
    add_dependencies(${copy} ${library}) # For the files that it generates.
  endforeach()
  _atomverify_instrument(atomverify_copy_of_${library}.instrumented)
endfunction()

# An imported library has no sources to compile again, and the linker's complaint would come late
# and name no remedy. This tries all of the archive, of which the module may need less.
function(_atomverify_check_imported_library library)
  get_property(archive TARGET ${library} PROPERTY LOCATION)
  set(trial "${CMAKE_CURRENT_BINARY_DIR}/atomverify-link-trial.so")
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -shared -o "${trial}"
                          -Wl,--whole-archive "${archive}" -Wl,--no-whole-archive
                  OUTPUT_QUIET ERROR_VARIABLE complaint)
  file(REMOVE "${trial}")
  if(complaint MATCHES "recompile with -fPIC")
    message(WARNING "atomverify: ${archive} is not position-independent, so an adapter may not link "
                    "with it. Build it with -DCMAKE_POSITION_INDEPENDENT_CODE=ON or -fPIC, or as a "
                    "shared library, or add its sources to this project")
  endif()
endfunction()

# Gives `module` and `module`.instrumented what they need of the static libraries behind the targets.
function(_atomverify_embed_static_libraries module)
  _atomverify_static_libraries(libraries ${ARGN})
  foreach(library IN LISTS libraries)
    get_property(imported TARGET ${library} PROPERTY IMPORTED)
    if(imported)
      _atomverify_check_imported_library(${library})
      continue()
    endif()
    set(copy atomverify_copy_of_${library})
    if(NOT TARGET ${copy})
      add_subdirectory("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library_copy" atomverify-copies/${library})
      # The project may change the library, or its folder, until its last line.
      cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
                                               CALL _atomverify_fill_copies ${library})")
    endif()
    target_link_libraries(${module}.instrumented PRIVATE ${copy}.instrumented)
    get_property(position_independent TARGET ${library} PROPERTY POSITION_INDEPENDENT_CODE)
    if(NOT position_independent)
      message(STATUS "atomverify: ${library} is not position-independent, so ${module} gets "
                     "its sources compiled again with -fPIC")
      target_link_libraries(${module} PRIVATE ${copy})
    endif()
  endforeach()
endfunction()
