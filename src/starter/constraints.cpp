#include "starter/constraints.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <vector>

namespace atomverify::starter {
namespace {

/// Where the arguments of the template that opens at `open` are parted and where they end.
std::vector<std::size_t> argument_ends(const std::string& code, std::size_t open) {
  std::vector<std::size_t> ends;
  int parentheses = 0;
  int brackets = 1;
  for (std::size_t i = open + 1; i + 1 < code.size() && code[i] != ';'; ++i) {
    parentheses += code[i] == '(' ? 1 : code[i] == ')' ? -1 : 0;
    if (parentheses > 0 || (code[i + 1] == '=' && code[i - 1] == ' ')) {
      continue;
    }
    brackets += code[i] == '<' && is_in_name(code[i - 1]) ? 1 : code[i] == '>' ? -1 : 0;
    if (brackets == 0 || (brackets == 1 && code[i] == ',')) {
      ends.push_back(i);
    }
    if (brackets == 0) {
      return ends;
    }
  }
  return {};
}

void blank(std::string& code, std::size_t first, std::size_t last) {
  for (std::size_t i = first; i < last; ++i) {
    code[i] = code[i] == '\n' ? '\n' : ' ';
  }
}

/// Leaves only the type that each gives.
void blank_enable_ifs(std::string& code) {
  for (auto at = code.find("enable_if"); at != std::string::npos;
       at = code.find("enable_if", at + 1)) {
    const std::size_t open = code.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", at);
    const auto ends = open != std::string::npos && code[open] == '<' ? argument_ends(code, open)
                                                                     : std::vector<std::size_t>{};
    if (ends.empty()) {
      continue;
    }
    std::size_t start = at;
    while (start > 0 && is_in_name(code[start - 1])) {
      --start;
    }
    start -= std::string_view(code).substr(0, start).ends_with("typename ") ? 9 : 0;
    blank(code, start, ends.front() + 1);
    blank(code, ends.back(), ends.back() + (code.compare(ends.back(), 7, ">::type") == 0 ? 7 : 1));
    code.replace(start, 4, ends.size() == 1 ? "void" : "    ");
  }
}

/// Where a constraint ends that is a name with any template arguments, or is in parentheses.
std::size_t end_of_constraint(const std::string& code, std::size_t at) {
  for (int depth = 0; at < code.size() && (depth > 0 || code[at] == '('); ++at) {
    depth += code[at] == '(' ? 1 : code[at] == ')' ? -1 : 0;
  }
  while (at < code.size() && is_in_name(code[at])) {
    ++at;
  }
  const auto ends = code[at] == '<' ? argument_ends(code, at) : std::vector<std::size_t>{};
  return ends.empty() ? at : end_of_constraint(code, ends.back() + 1);
}

/// Those between the parameters of a template and its declaration.
void blank_requires_clauses(std::string& code) {
  constexpr std::string_view keyword = "requires";
  const auto after_space = [&](std::size_t at) {
    return std::min(code.find_first_not_of(" \t\n", at), code.size());
  };
  for (auto at = code.find(keyword); at != std::string::npos; at = code.find(keyword, at + 1)) {
    const std::size_t before = at == 0 ? std::string::npos : code.find_last_not_of(" \t\n", at - 1);
    if (before == std::string::npos || code[before] != '>' ||
        is_in_name(code[at + keyword.size()])) {
      continue;
    }
    std::size_t end = after_space(end_of_constraint(code, after_space(at + keyword.size())));
    while (code.compare(end, 2, "&&") == 0 || code.compare(end, 2, "||") == 0) {
      end = after_space(end_of_constraint(code, after_space(end + 2)));
    }
    // `requires requires (...) { ... }` is left as it is.
    blank(code, at, code[end] == '{' || code[end] == '(' ? at : end);
  }
}

/// Ctags 5.9 skips a template with a default argument if one of its parameters follows at once.
void part_templates_from_their_types(std::string& code) {
  constexpr std::string_view keyword = "template";
  std::string parted;
  std::size_t copied = 0;
  for (auto at = code.find(keyword); at != std::string::npos; at = code.find(keyword, at + 1)) {
    const std::size_t open = code.find_first_not_of(" \t\n", at + keyword.size());
    const auto ends = at >= copied && open != std::string::npos && code[open] == '<'
                          ? argument_ends(code, open)
                          : std::vector<std::size_t>{};
    if (!ends.empty() && code.substr(open, ends.back() - open).find('=') != std::string::npos) {
      parted += code.substr(copied, ends.back() + 1 - copied) + " inline ";
      copied = ends.back() + 1;
    }
  }
  code = parted + code.substr(copied);
}

}  // namespace

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == ':';
}

void blank_constraints(std::string& code) {
  blank_enable_ifs(code);
  blank_requires_clauses(code);
  part_templates_from_their_types(code);
}

}  // namespace atomverify::starter
