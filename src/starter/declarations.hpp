// Finds a header's functions by the look of its text. It is no parser, and may miss some.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace atomverify::starter {

enum class Passing : std::uint8_t { value, pointer, reference };

struct Parameter {
  /// Without qualifiers, `*`, `&` and the parameter's name.
  std::string type;
  Passing passing = Passing::value;
};

enum class Reach : std::uint8_t { free, conditional, member, macro };

struct Declaration {
  /// Such as "mylib::", or empty.
  std::string scope;
  std::string name;
  Reach reach = Reach::free;
  /// The type parameters that have no default.
  std::vector<std::string> template_parameters;
  /// Those that have no default.
  std::vector<Parameter> parameters;
  bool returns_bool = false;
};

std::vector<Declaration> declarations_in(std::string_view header_text);

}  // namespace atomverify::starter
