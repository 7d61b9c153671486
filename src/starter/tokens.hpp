// Splits a header into words and punctuation, without expanding or including anything.
#pragma once

#include <string_view>
#include <vector>

namespace atomverify::starter {

struct Token {
  /// Points into the header's text.
  std::string_view text;
  /// Under an `#if` other than the include guard.
  bool conditional = false;
};

struct Source {
  /// Without comments, literals and directives.
  std::vector<Token> tokens;
  /// The names of the macros that take arguments.
  std::vector<std::string_view> macros;
};

Source tokenize(std::string_view text);

bool is_word(std::string_view token);

}  // namespace atomverify::starter
