# What `cmake --install` copies. The folders are fixed, not GNUInstallDirs: verify finds its parts
# relative to itself. Programs are copied as built, so they keep their paths to a conda environment.
install(PROGRAMS $<TARGET_FILE:verify> DESTINATION bin)
install(DIRECTORY ${ATOMVERIFY_LIBRARY_DIR} DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/atomverify DESTINATION include)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/atomverify)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/atomverify RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples
        DESTINATION share/doc/atomverify PATTERN build EXCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(atomverifyConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/cmake/package/ DESTINATION lib/cmake/atomverify
        USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/stress/backends DESTINATION lib/cmake/atomverify
        FILES_MATCHING PATTERN *.cmake)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/atomverifyConfigVersion.cmake DESTINATION lib/cmake/atomverify)

configure_file(completion/candidates ${ATOMVERIFY_LIBRARY_DIR}/completion-candidates COPYONLY)
install(FILES completion/verify.bash DESTINATION share/bash-completion/completions RENAME verify)
install(FILES completion/verify.zsh DESTINATION share/zsh/site-functions RENAME _verify)

# The man page is written while installing, so that a build of `verify` alone can be installed.
find_program(ATOMVERIFY_HELP2MAN help2man)
if(NOT ATOMVERIFY_HELP2MAN OR (CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR))
  message(STATUS "No man page: it takes help2man, and a verify that runs here")
else()
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  install(CODE "execute_process(COMMAND env [[VERIFY=$<TARGET_FILE:verify>]] [[EMULATOR=${emulator}]]
                                        ./man-page [[${PROJECT_DESCRIPTION}]]
                                WORKING_DIRECTORY [[${CMAKE_CURRENT_SOURCE_DIR}]] COMMAND_ERROR_IS_FATAL ANY
                                OUTPUT_FILE [[${CMAKE_CURRENT_BINARY_DIR}/verify.1]])")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/verify.1 DESTINATION share/man/man1)
endif()

include(cpack.cmake)
