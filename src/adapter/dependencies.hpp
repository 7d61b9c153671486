// Reads the lists of inputs that compilers and linkers write as Makefile rules.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace atomverify {

/// From a compiler's -MD, which escapes the names.
std::vector<std::string> prerequisites_in(std::string_view rules);

/// From a linker's --dependency-file, which has one name on each line.
std::vector<std::string> linker_inputs_in(const std::string& rules);

}  // namespace atomverify
