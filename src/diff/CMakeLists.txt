add_library(atomverify_diff STATIC
  diff.cpp
  diff_text.cpp
  outcomes.cpp
  pairing.cpp
  report_file.cpp
  setup.cpp
  speeds.cpp
  summary.cpp
  summary_reader.cpp
  untested.cpp)
target_include_directories(atomverify_diff PUBLIC ..)
# atomverify_campaign holds system/files.cpp.
target_link_libraries(atomverify_diff
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE atomverify_campaign)
