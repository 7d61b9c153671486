#include "adapter/dependencies.hpp"

#include <sstream>

namespace atomverify {

std::vector<std::string> prerequisites_in(std::string_view rules) {
  std::vector<std::string> names;
  std::string name;
  const auto end_name = [&] {
    if (!name.empty() && !name.ends_with(':')) {
      names.push_back(name);
    }
    name.clear();
  };
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const std::string_view pair = rules.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "\\:" || pair == "$$") {
      name += rules[++i];
    } else if (pair == "\\\n" || rules[i] == ' ' || rules[i] == '\n') {
      end_name();
    } else {
      name += rules[i];
    }
  }
  end_name();
  return names;
}

std::vector<std::string> linker_inputs_in(const std::string& rules) {
  // lld escapes the names and GNU ld does not; the caller drops the reading that names no file.
  std::vector<std::string> names = prerequisites_in(rules);
  std::istringstream lines(rules);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with(':')) {
      names.push_back(line.substr(0, line.size() - 1));
    }
  }
  return names;
}

}  // namespace atomverify
