#include "system/console.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "system/environment.hpp"

namespace atomverify {
namespace {

/// The runner obeys `::` at the start of a line, after any space, and `##[` anywhere.
std::string without_commands(const std::string& text) {
  std::string safe;
  bool in_margin = true;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    safe += in_margin && text.compare(i, 2, "::") == 0 ? ": " : text.substr(i, 1);
    in_margin = byte == '\n' || byte == '\r' || (in_margin && (byte <= ' ' || byte >= 0x80));
  }
  return boost::replace_all_copy(safe, "##[", "## [");
}

}  // namespace

bool is_on_github() { return environment_variable("GITHUB_ACTIONS") == "true"; }

void put(const std::string& text, std::FILE* stream) {
  std::fputs((is_on_github() ? without_commands(text) : text).c_str(), stream);
  std::fflush(stream);
}

}  // namespace atomverify
