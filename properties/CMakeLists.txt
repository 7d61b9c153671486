file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(atomverify_properties STATIC ${sources})
target_include_directories(atomverify_properties PUBLIC .)
target_link_libraries(atomverify_properties PUBLIC atomverify::adapter rapidcheck Boost::headers fmt::fmt)
