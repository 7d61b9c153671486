#include "starter/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>
#include <span>

namespace atomverify::starter {
namespace {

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

bool is_word_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

bool is_word(std::string_view token) { return !token.empty() && is_word_character(token.front()); }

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

/// Expands and includes nothing.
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

using Tokens = std::span<const Token>;

/// Longer names of scopes are taken for a misreading, which bounds the work on any text.
constexpr std::size_t max_scope_length = 200;

struct Scope {
  std::string prefix;
  /// Empty in a function's body, where a name before a bracket is a call.
  std::optional<Reach> reach = Reach::free;
};

bool holds(Tokens tokens, std::string_view text) {
  return std::ranges::count(tokens, text, &Token::text) > 0;
}

/// Removes a bracketed list from the front, and returns its items that have no default.
std::vector<Tokens> take_list(Tokens& tokens) {
  std::vector<Tokens> items;
  std::size_t start = 1;
  std::size_t next = 0;
  for (int depth = 0; next < tokens.size() && (next == 0 || depth > 0); ++next) {
    const std::string_view text = tokens[next].text;
    depth += text == "(" || text == "<" ? 1 : text == ")" || text == ">" ? -1 : 0;
    if (next > 0 && (depth == 0 || (depth == 1 && text == ","))) {
      if (const Tokens item = tokens.subspan(start, next - start);
          !item.empty() && !holds(item, "=")) {
        items.push_back(item);
      }
      start = next + 1;
    }
  }
  tokens = tokens.subspan(next);
  return items;
}

Parameter read_parameter(Tokens tokens) {
  static const std::set<std::string_view> qualifiers{"const", "volatile", "__restrict",
                                                     "__restrict__"};
  static const std::set<std::string_view> keywords{"char", "short", "int", "long", "double"};
  Parameter parameter;
  std::vector<std::string_view> words;
  for (const Token& token : tokens) {
    if (!qualifiers.contains(token.text)) {
      words.push_back(token.text);
    }
  }
  if (words.size() > 1 && is_word(words.back()) && !keywords.contains(words.back()) &&
      words[words.size() - 2] != "::") {
    words.pop_back();
  }
  if (!words.empty() && (words.back() == "*" || words.back() == "&")) {
    parameter.passing = words.back() == "*" ? Passing::pointer : Passing::reference;
    words.pop_back();
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    parameter.type += i > 0 && is_word(words[i - 1]) && is_word(words[i]) ? " " : "";
    parameter.type += words[i];
  }
  return parameter;
}

/// Whether the word before a bracket is an attribute or a macro, rather than the function's name.
bool is_decoration(std::string_view word) {
  return word.starts_with("__attribute") || word == "decltype" || word == "requires" ||
         std::ranges::none_of(word, [](char each) { return each >= 'a' && each <= 'z'; });
}

std::optional<Declaration> read_function(Tokens rest, const Scope& scope) {
  Declaration function{.scope = scope.prefix, .reach = *scope.reach};
  while (rest.size() > 1 && rest[0].text != "=") {
    const Token token = rest[0];
    rest = rest.subspan(1);
    if (token.text == "template") {
      for (const Tokens item : take_list(rest)) {
        function.template_parameters.emplace_back(item.back().text);
      }
    } else if (token.text == "::" && rest.size() > 1 && rest[1].text == "(") {
      break;  // The definition of something that was declared elsewhere.
    } else if (rest[0].text == "(") {
      const std::vector<Tokens> items = take_list(rest);
      if (is_word(token.text) && !is_decoration(token.text)) {
        function.name = token.text;
        std::ranges::transform(items, std::back_inserter(function.parameters), read_parameter);
        function.returns_bool = function.returns_bool || holds(rest, "bool");
        if (token.conditional && function.reach == Reach::free) {
          function.reach = Reach::conditional;
        }
        return function;
      }
    }
    function.returns_bool = function.returns_bool || token.text == "bool";
  }
  return std::nullopt;
}

/// The scope that a brace opens after `head`, which declares no function.
Scope scope_after(Tokens head, const Scope& outer) {
  if (holds(head, "extern")) {
    return outer;
  }
  const bool is_namespace = holds(head, "namespace");
  const auto keyword = std::find_if(head.rbegin(), head.rend(), [](const Token& token) {
    return token.text == "namespace" || token.text == "struct" || token.text == "class";
  });
  Scope scope{outer.prefix, is_namespace ? outer.reach : Reach::member};
  for (auto token = keyword.base(); token != head.end() && is_word(token->text); ++token) {
    scope.prefix += fmt::format("{}::", token->text);
    if (++token == head.end() || token->text != "::") {
      break;
    }
  }
  const bool is_scope = keyword != head.rend() && scope.prefix.size() <= max_scope_length;
  return is_scope ? scope : Scope{.reach = std::nullopt};
}

}  // namespace

std::vector<Declaration> declarations_in(std::string_view header_text) {
  const Source source = tokenize(header_text);
  std::vector<Declaration> declarations;
  std::vector<Scope> scopes(1);
  auto start = source.tokens.begin();
  for (auto token = start; token != source.tokens.end(); ++token) {
    if (token->text != ";" && token->text != "{" && token->text != "}") {
      continue;
    }
    const Tokens head(start, token);
    start = token + 1;
    const Scope& scope = scopes.back();
    const auto function = scope.reach ? read_function(head, scope) : std::nullopt;
    if (function && !holds(head, "delete")) {
      declarations.push_back(*function);
    }
    if (token->text == "{") {
      scopes.push_back(function || !scope.reach ? Scope{.reach = std::nullopt}
                                                : scope_after(head, scope));
    } else if (token->text == "}" && scopes.size() > 1) {
      scopes.pop_back();
    }
  }
  for (const std::string_view macro : source.macros) {
    declarations.push_back({.name = std::string(macro), .reach = Reach::macro});
  }
  return declarations;
}

}  // namespace atomverify::starter
