# What the build needs, from conda-forge. ci/build-with-conda uses it.
name: atomverify
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake
  - help2man
  - ninja
  - pkg-config
  - cli11
  - elfutils
  - fmt
  - libboost-devel <1.86  # Later versions move the headers of Boost.Process.
  - nlohmann_json
  - pugixml
  - rapidcheck
  - tomlplusplus
  - universal-ctags  # For verify init.
  # pkg-config finds elfutils only with these.
  - bzip2
  - liblzma-devel
  - zlib
  - zstd
