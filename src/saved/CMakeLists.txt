add_library(atomverify_saved STATIC
  checks.cpp
  expectations_reader.cpp
  expectations_writer.cpp
  fields.cpp
  github_annotations.cpp
  github_summary.cpp
  junit.cpp
  merge.cpp
  merge_evidence.cpp
  merge_findings.cpp
  merge_inputs.cpp
  merge_rows.cpp
  merge_shards.cpp
  report_file.cpp)
set_target_properties(atomverify_saved PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(atomverify_saved
  PUBLIC atomverify_system nlohmann_json::nlohmann_json
  PRIVATE pugixml::pugixml tomlplusplus::tomlplusplus)
