# The page runs these as one script, in this order.
set(scripts dom.js words.js verdicts.js timeline.js proof.js findings.js grid.js matrix.js probe.js
            evidence.js lines.js chart.js bench.js environment.js result.js main.js)

# Embedding happens while configuring, so that the linter finds the header before any build.
# A changed asset makes the next build configure again.
function(embed variable)
  set(literals "")
  foreach(name IN LISTS ARGN)
    set(asset ${CMAKE_CURRENT_SOURCE_DIR}/render/page/${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset})
    file(READ ${asset} text)
    string(APPEND literals "\nR\"asset(${text})asset\"")
  endforeach()
  set(${variable} "${literals}" PARENT_SCOPE)
endfunction()

embed(SKELETON page.html)
embed(STYLE page.css figures.css)
embed(SCRIPT ${scripts})
configure_file(render/page/assets.hpp.in generated/page/assets.hpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp render/*.cpp)
add_library(atomverify_report STATIC ${sources})
target_include_directories(atomverify_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(atomverify_report
  PUBLIC atomverify_system atomverify_stress
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml tomlplusplus::tomlplusplus)
