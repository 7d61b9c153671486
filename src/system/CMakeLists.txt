add_library(atomverify_system STATIC console.cpp environment.cpp files.cpp subprocess.cpp words.cpp)
target_include_directories(atomverify_system PUBLIC ..)
target_link_libraries(atomverify_system
  PUBLIC fmt::fmt
  PRIVATE Boost::filesystem Boost::program_options Threads::Threads)
