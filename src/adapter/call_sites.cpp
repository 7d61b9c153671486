#include "adapter/call_sites.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "findings/source_line.hpp"

namespace atomverify {
namespace {

/// An `asm` with a colon before its statement ends. One without is a label or takes no operands.
bool has_extended_assembly(std::string_view code) {
  for (const std::string_view keyword : {"asm", "__asm"}) {
    for (std::size_t at = 0; (at = code.find(keyword, at)) != std::string_view::npos; ++at) {
      const char before = at == 0 ? ' ' : code[at - 1];
      if (std::isalnum(static_cast<unsigned char>(before)) != 0 || before == '_') {
        continue;
      }
      bool quoted = false;
      for (std::size_t i = at; i < code.size() && (quoted || code[i] != ';'); ++i) {
        if (code[i] == ':' && !quoted) {
          return true;
        }
        quoted = quoted != (code[i] == '"');
        i += code[i] == '\\' ? 1 : 0;
      }
    }
  }
  return false;
}

bool speaks_to_the_optimiser(std::string code) {
  std::erase_if(code, [](char letter) { return letter == ' ' || letter == '_'; });
  return std::ranges::any_of(
      std::array{"builtinconstantp", "((const", "((pure", ",const)", ",pure)", ",const,", ",pure,",
                 "::const]", "::pure]", "::const,", "::pure,"},
      [&](std::string_view sign) {
        for (std::size_t at = 0; (at = code.find(sign, at)) != std::string::npos; ++at) {
          // Or it is a cast, as in ((const int*)p).
          if (sign[0] != '(' || code.find_first_of(",)", at + sign.size()) == at + sign.size()) {
            return true;
          }
        }
        return false;
      });
}

}  // namespace

bool depends_on_call_site(std::string_view preprocessed) {
  std::string users;
  std::string installed;
  Origin origin = Origin::user;
  for (std::size_t start = 0; start < preprocessed.size();) {
    const std::size_t end = std::min(preprocessed.find('\n', start), preprocessed.size());
    const std::string_view line = preprocessed.substr(start, end - start);
    if (line.starts_with("# ")) {
      origin = origin_of(line);
    } else if (origin != Origin::toolchain) {
      (origin == Origin::user ? users : installed).append(line) += ' ';
    }
    start = end + 1;
  }
  // The C library is full of attributes, but a library of atomics may be installed beside it.
  return has_extended_assembly(users + installed) || speaks_to_the_optimiser(users);
}

}  // namespace atomverify
