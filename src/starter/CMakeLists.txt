add_library(atomverify_starter STATIC declarations.cpp guesses.cpp starter.cpp tokens.cpp)
target_link_libraries(atomverify_starter PUBLIC atomverify_system PRIVATE atomverify_properties)
