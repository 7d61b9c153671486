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
write_basic_package_version_file(atomverifyConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/cmake/package/ DESTINATION lib/cmake/atomverify
        USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/stress/backends DESTINATION lib/cmake/atomverify
        FILES_MATCHING PATTERN *.cmake)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/atomverifyConfigVersion.cmake DESTINATION lib/cmake/atomverify)

configure_file(completion/candidates ${ATOMVERIFY_LIBRARY_DIR}/completion-candidates COPYONLY)
install(FILES completion/verify.bash DESTINATION share/bash-completion/completions RENAME verify)
install(FILES completion/verify.zsh DESTINATION share/zsh/site-functions RENAME _verify)

if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "No man page: verify must run to write it, which takes CMAKE_CROSSCOMPILING_EMULATOR")
else()
  set(man_page ${CMAKE_CURRENT_BINARY_DIR}/verify.1)
  set(run_verify ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:verify>)
  add_custom_command(OUTPUT ${man_page}
    COMMAND ${CMAKE_COMMAND} "-DVERIFY=${run_verify}" -DOUTPUT=${man_page}
            "-DSUMMARY=${PROJECT_DESCRIPTION}" -P ${CMAKE_CURRENT_SOURCE_DIR}/write_man_page.cmake
    DEPENDS verify write_man_page.cmake
    VERBATIM)
  add_custom_target(man-page ALL DEPENDS ${man_page})
  install(FILES ${man_page} DESTINATION share/man/man1)
endif()

include(cpack.cmake)
