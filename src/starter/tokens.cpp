#include "starter/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace atomverify::starter {
namespace {

bool is_word_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

/// Up to and with the first `end` that no backslash hides. The end of the line ends it too.
std::size_t length_until(std::string_view text, char end) {
  std::size_t i = 1;
  while (i < text.size() && text[i] != end && text[i] != '\n') {
    i += text.substr(i).starts_with("\\\r\n") ? 3 : text[i] == '\\' ? 2 : 1;
  }
  return std::min(i + 1, text.size());
}

/// Removes and returns the next word, comment, literal, directive or other character.
std::string_view take_piece(std::string_view& text) {
  std::size_t length = 1;
  if (text.starts_with("/*")) {
    length = std::min(text.find("*/", 2), text.size() - 2) + 2;
  } else if (text.starts_with("//") || text.starts_with('#')) {
    length = length_until(text, '\n');
  } else if (text.starts_with('"') || text.starts_with('\'')) {
    length = length_until(text, text.front());
  } else if (text.starts_with("::")) {
    length = 2;
  } else if (is_word(text)) {
    length =
        static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin());
  }
  const std::string_view piece = text.substr(0, length);
  text.remove_prefix(length);
  return piece;
}

std::string_view take_word(std::string_view& text) {
  while (!text.empty()) {
    if (const std::string_view piece = take_piece(text); is_word(piece)) {
      return piece;
    }
  }
  return {};
}

bool is_token(std::string_view piece) {
  const char first = piece.front();
  return std::isgraph(static_cast<unsigned char>(first)) != 0 && first != '"' && first != '\'' &&
         !piece.starts_with("//") && !piece.starts_with("/*");
}

}  // namespace

bool is_word(std::string_view token) { return !token.empty() && is_word_character(token.front()); }

Source tokenize(std::string_view text) {
  Source source;
  int open_conditions = 0;
  // The name in an opening `#ifndef`, which is the include guard if it is defined at once.
  std::string_view guard;
  while (!text.empty()) {
    std::string_view piece = take_piece(text);
    if (!piece.starts_with('#')) {
      if (is_token(piece)) {
        source.tokens.push_back({piece, open_conditions > 0});
      }
      continue;
    }
    piece.remove_prefix(1);
    const std::string_view directive = take_word(piece);
    const std::string_view name = take_word(piece);
    if (directive.starts_with("if")) {
      ++open_conditions;
    } else if (directive == "endif" || (directive == "define" && !guard.empty() && name == guard)) {
      open_conditions = std::max(open_conditions - 1, 0);
    } else if (directive == "define" && piece.starts_with('(')) {
      source.macros.push_back(name);
    }
    guard = directive == "ifndef" && source.tokens.empty() ? name : "";
  }
  return source;
}

}  // namespace atomverify::starter
