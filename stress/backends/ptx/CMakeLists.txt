add_subdirectory(../../ptx ptx)

add_library(atomverify_ptx_explorer OBJECT)
foreach(name IN ITEMS direct_machine explorer histories lane_states moves placement run_memory
                      stale_reads state_graph state_space story tracer whole_warp)
  target_sources(atomverify_ptx_explorer PRIVATE ../../explore/ptx/${name}.cpp)
endforeach()
target_link_libraries(atomverify_ptx_explorer PRIVATE atomverify_ptx Boost::headers)
target_link_libraries(atomverify_stress PRIVATE atomverify_ptx_explorer atomverify_ptx fmt::fmt)
