add_library(atomverify_diff STATIC
  diff.cpp
  diff_text.cpp
  outcomes.cpp
  pairing.cpp
  setup.cpp
  speeds.cpp
  summary.cpp
  summary_reader.cpp
  untested.cpp)
target_link_libraries(atomverify_diff PUBLIC atomverify_saved)
