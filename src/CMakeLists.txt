# Nothing in this layer runs during a search, and it is most of the time to build.
add_compile_options($<$<CONFIG:Release>:-O1>)
if(ATOMVERIFY_SANITIZE)
  add_compile_options(-O0)
endif()

add_subdirectory(system)
add_subdirectory(saved)
add_subdirectory(diff)
add_subdirectory(page)
add_subdirectory(starter)

add_library(atomverify_campaign STATIC
  adapter/build.cpp
  adapter/build_error.cpp
  adapter/commands.cpp
  adapter/inputs.cpp
  adapter/runtimes.cpp
  adapter/subject.cpp
  adapter/tool.cpp
  campaign/budget.cpp
  campaign/expected.cpp
  campaign/exploration.cpp
  campaign/gate.cpp
  campaign/groups.cpp
  campaign/investigation.cpp
  campaign/matrix.cpp
  campaign/race_watch.cpp
  campaign/replay.cpp
  campaign/request.cpp
  campaign/result.cpp
  campaign/selection.cpp
  campaign/subject_run.cpp
  campaign/supervisor.cpp
  campaign/verdict.cpp
  campaign/watchdog.cpp
  cli/campaign_command.cpp
  cli/checkpoints.cpp
  cli/list.cpp
  cli/options.cpp
  cli/outputs.cpp
  cli/shard_option.cpp
  cli/subject_options.cpp
  cli/typed_options.cpp
  cli/values.cpp
  report/again.cpp
  report/bench_text.cpp
  report/evidence_text.cpp
  report/finding_text.cpp
  report/interleaving_text.cpp
  report/json_finding.cpp
  report/json_investigation.cpp
  report/json_reader.cpp
  report/json_writer.cpp
  report/matrix_text.cpp
  report/notation.cpp
  report/probe_text.cpp
  report/storm_text.cpp
  report/terminal.cpp
  report/text_report.cpp)
target_include_directories(atomverify_campaign PUBLIC .)
target_compile_definitions(atomverify_campaign PRIVATE ATOMVERIFY_VERSION="${PROJECT_VERSION}")
target_link_libraries(atomverify_campaign
  PUBLIC atomverify_stress atomverify_diff atomverify_page atomverify_starter
  PRIVATE CLI11::CLI11)

add_executable(verify cli/main.cpp)
target_link_libraries(verify PRIVATE atomverify_campaign)
set_target_properties(verify PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(verify workers subjects)
