# AddressSanitizer does not know the fibers' stacks, and would find its own stale marks on them.
if(ATOMVERIFY_SANITIZE MATCHES address)
  add_compile_options("$<IF:$<CXX_COMPILER_ID:Clang>,SHELL:-mllvm -asan-stack=0,--param=asan-stack=0>")
endif()

# All that verify runs or loads.
add_custom_target(workers)

file(GLOB engines CONFIGURE_DEPENDS engines/*.cpp engines/*/*.cpp)
add_library(atomverify_stress STATIC
  backends/host_backend.cpp
  device/call_records.cpp
  device/device_executor.cpp
  device/launch_plan.cpp
  device/placement.cpp
  device/remote_meanings.cpp
  ${engines}
  executor.cpp
  explore/judge.cpp
  explore/memory/weak.cpp
  explore/narration.cpp
  explore/native/blind_spots.cpp
  explore/native/code_tracking.cpp
  explore/native/confirmation.cpp
  explore/native/dispatcher.cpp
  explore/native/explorer.cpp
  explore/native/histories.cpp
  explore/native/idle_laps.cpp
  explore/native/machine.cpp
  explore/native/module_code.cpp
  explore/native/process_copy.cpp
  explore/native/races.cpp
  explore/native/spins.cpp
  explore/native/stale_reads.cpp
  explore/native/unseen_order.cpp
  explore/native/watched_block.cpp
  explore/sampling.cpp
  explore/search.cpp
  explore/starving.cpp
  host/cores.cpp
  host/host_controls.cpp
  host/host_executor.cpp
  host/host_subject.cpp
  host/launcher_team.cpp
  host/reply_log.cpp
  host/race_loop.cpp
  host/symbols.cpp
  host/thread_team.cpp
  module_loading.cpp
  serialization.cpp
  worker/protocol.cpp
  worker/serve.cpp
  worker/shared_state.cpp)
target_include_directories(atomverify_stress PUBLIC . ${ATOMVERIFY_GENERATED})
target_link_libraries(atomverify_stress
  PUBLIC atomverify_properties Threads::Threads Boost::headers
  PRIVATE nlohmann_json::nlohmann_json Boost::context PkgConfig::libdw atomic ${CMAKE_DL_LIBS})
add_subdirectory(backends)

# What an instrumented module calls. Nothing in a program refers to the hooks, so they are objects.
set(hooks_folder ${CMAKE_CURRENT_SOURCE_DIR}/explore/native/hooks)
set(call_hooks ${hooks_folder}/library_hooks.cpp ${hooks_folder}/lock_hooks.cpp ${hooks_folder}/order_hooks.cpp
               ${hooks_folder}/struct_hooks.cpp)
add_library(atomverify_call_hooks OBJECT ${call_hooks} ${hooks_folder}/coverage_hooks.cpp)
add_library(atomverify_access_hooks OBJECT ${hooks_folder}/access_hooks.cpp)
foreach(objects IN ITEMS atomverify_call_hooks atomverify_access_hooks)
  target_link_libraries(${objects} PUBLIC atomverify_stress)
endforeach()
target_link_options(atomverify_call_hooks INTERFACE LINKER:--dynamic-list=${hooks_folder}/exported.list)

# The linker options that send a module's calls to the hooks, and keep the record of where it makes them.
set(wraps "")
foreach(source IN LISTS call_hooks)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  string(REGEX MATCHALL "__wrap_[A-Za-z0-9_]+" hooks "${text}")
  list(TRANSFORM hooks REPLACE "^__wrap_(.*)" "-Wl,--wrap=\\1\n")
  string(APPEND wraps ${hooks})
endforeach()
file(CONFIGURE OUTPUT ${ATOMVERIFY_HOOK_OPTIONS} CONTENT "${wraps}-Wl,-z,undefs\n-Wl,--emit-relocs\n")

function(atomverify_add_worker name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE atomverify_call_hooks)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ATOMVERIFY_LIBRARY_DIR})
  add_dependencies(workers ${name})
endfunction()

atomverify_add_worker(atomverify-worker worker/main.cpp)
target_link_libraries(atomverify-worker PRIVATE atomverify_access_hooks)

include(CheckLinkerFlag)
check_linker_flag(CXX -fsanitize=thread ATOMVERIFY_HAVE_TSAN)
if(ATOMVERIFY_HAVE_TSAN AND NOT ATOMVERIFY_SANITIZE)
  atomverify_add_worker(atomverify-tsan-worker worker/tsan/main.cpp worker/tsan/race_reports.cpp)
  target_link_options(atomverify-tsan-worker PRIVATE -fsanitize=thread)
endif()
