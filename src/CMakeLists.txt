# Nothing in this layer runs during a search, and it is most of the time to build.
add_compile_options($<$<CONFIG:Release>:-Og>)
if(ATOMVERIFY_SANITIZE)
  add_compile_options(-O0)
endif()

add_subdirectory(system)
add_subdirectory(report)

file(GLOB sources CONFIGURE_DEPENDS adapter/*.cpp starter/*.cpp proof/*.cpp campaign/*.cpp cli/*.cpp)
list(FILTER sources EXCLUDE REGEX "/cli/main.cpp$")
add_library(atomverify_campaign STATIC ${sources})
target_include_directories(atomverify_campaign PUBLIC .)
target_compile_definitions(atomverify_campaign PRIVATE ATOMVERIFY_VERSION="${PROJECT_VERSION}")
target_link_libraries(atomverify_campaign
  PUBLIC atomverify_report
  PRIVATE CLI11::CLI11)

add_executable(verify cli/main.cpp)
target_link_libraries(verify PRIVATE atomverify_campaign)
set_target_properties(verify PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(verify workers subjects)
