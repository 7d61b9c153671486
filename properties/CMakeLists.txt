add_library(atomverify_properties STATIC
  findings/fault_index.cpp
  findings/finding.cpp
  findings/notation.cpp
  generators/portability.cpp
  generators/scenarios.cpp
  generators/shrinking.cpp
  generators/values.cpp
  generators/visibility.cpp
  model/contract.cpp
  model/entry.cpp
  model/scenario.cpp
  oracle/oracle.cpp
  oracle/semantics.cpp
  oracle/serial_orders.cpp
  probe/questions.cpp
  storm/storm.cpp
  storm/storm_check.cpp
  storm/trail.cpp
  storm/workload.cpp)
target_include_directories(atomverify_properties PUBLIC .)
target_link_libraries(atomverify_properties PUBLIC atomverify::adapter rapidcheck Boost::headers fmt::fmt)
