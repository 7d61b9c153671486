# The targets that users link, over a folder that holds bin/verify and lib/atomverify: an
# installation or a build folder.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

function(_atomverify_add_targets root headers)
  set_property(GLOBAL PROPERTY _atomverify_include "${headers}")
  set_property(GLOBAL PROPERTY _atomverify_lib "${root}/lib/atomverify")

  add_executable(atomverify::verify IMPORTED GLOBAL)
  set_target_properties(atomverify::verify PROPERTIES IMPORTED_LOCATION "${root}/bin/verify")

  add_library(atomverify_adapter INTERFACE)
  add_library(atomverify::adapter ALIAS atomverify_adapter)
  target_include_directories(atomverify_adapter SYSTEM INTERFACE "${headers}")
  target_compile_features(atomverify_adapter INTERFACE cxx_std_17)

  add_library(atomverify::gate INTERFACE IMPORTED GLOBAL)
  target_include_directories(atomverify::gate INTERFACE "${headers}")
  target_compile_features(atomverify::gate INTERFACE cxx_std_17)
  target_compile_definitions(atomverify::gate INTERFACE "ATOMVERIFY_PROGRAM=\"${root}/bin/verify\"")

  # Sends an instrumented module's calls to the worker.
  set(hook_options "${root}/lib/atomverify/hooks.options")
  add_library(atomverify::hooks INTERFACE IMPORTED GLOBAL)
  set_target_properties(atomverify::hooks PROPERTIES
                        INTERFACE_LINK_OPTIONS "@${hook_options}" INTERFACE_LINK_DEPENDS "${hook_options}")
endfunction()
