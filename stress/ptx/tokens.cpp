#include "ptx/tokens.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>

namespace atomverify::ptx {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool continues_name(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         letter == '_' || letter == '$';
}

template <class Number, class... Base>
bool read_whole(std::string_view text, Number& number, Base... base) {
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number, base...);
  return error == std::errc{} && stop == end;
}

std::optional<Term> number_of(std::string_view text) {
  Term term;
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
  bool good = false;
  if (prefix == 'f' || prefix == 'd') {
    term.literal = prefix == 'f' ? Type::f32 : Type::f64;
    good = std::ssize(text) == 2 + width_of(term.literal) / 4 &&
           read_whole(text.substr(2), term.value, 16);
  } else if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double number = 0;
    good = read_whole(text, number);
    term = {.value = std::bit_cast<Word>(number), .literal = Type::f64};
  } else {
    text.remove_suffix(text.ends_with('U') ? 1 : 0);
    good = prefix == 'x' || prefix == 'b'
               ? read_whole(text.substr(2), term.value, prefix == 'x' ? 16 : 2)
               : read_whole(text, term.value, text[0] == '0' ? 8 : 10);
  }
  return good ? std::optional(term) : std::nullopt;
}

}  // namespace

Tokens::Tokens(std::string_view text) : rest_(text) { advance(); }

bool Tokens::at_name() const {
  return !token_.empty() && !at_number() && (continues_name(token_[0]) || token_[0] == '%');
}

bool Tokens::at_number() const { return !token_.empty() && is_digit(token_[0]); }

std::string_view Tokens::take() {
  if (token_.empty()) {
    fail("the text ends too early");
  }
  const std::string_view taken = token_;
  advance();
  return taken;
}

bool Tokens::accept(std::string_view token) {
  if (token_ != token) {
    return false;
  }
  advance();
  return true;
}

void Tokens::expect(std::string_view token) {
  if (!accept(token)) {
    fail_for_lack_of(fmt::format("'{}'", token));
  }
}

std::string_view Tokens::take_name() {
  if (!at_name()) {
    fail_for_lack_of("a name");
  }
  return take();
}

Term Tokens::take_number() {
  const std::optional<Term> number = at_number() ? number_of(token_) : std::nullopt;
  if (!number) {
    fail_for_lack_of("a number");
  }
  advance();
  return *number;
}

Word Tokens::take_integer() {
  const Term number = take_number();
  if (number.literal != Type::none) {
    fail("a float stands where an integer should");
  }
  return number.value;
}

std::string Tokens::take_string() {
  if (!token_.starts_with('"')) {
    fail_for_lack_of("a string");
  }
  const std::string_view quoted = take();
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (unsigned octal = 0; quoted[i] == '\\' && read_whole(quoted.substr(i + 1, 3), octal, 8)) {
      text += static_cast<char>(octal);
      i += 3;
    } else {
      i += quoted[i] == '\\' ? 1 : 0;
      text += quoted[i];
    }
  }
  return text;
}

void Tokens::fail(std::string_view problem) const {
  throw BadPtx(fmt::format("line {} of the PTX: {}", line_, problem));
}

void Tokens::fail_for_lack_of(std::string_view wanted) const {
  std::string found(token_.substr(0, 40));
  std::ranges::replace_if(found, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  fail(found.empty() ? fmt::format("the text ends where {} should come", wanted)
                     : fmt::format("'{}' stands where {} should", found, wanted));
}

void Tokens::skip_blanks() {
  while (!rest_.empty()) {
    std::size_t length = 1;
    if (rest_.starts_with("//")) {
      length = std::min(rest_.find('\n'), rest_.size());
    } else if (rest_.starts_with("/*")) {
      length = rest_.find("*/", 2);
      if (length == std::string_view::npos) {
        fail("a comment never ends");
      }
      length += 2;
    } else if (rest_[0] != ' ' && (rest_[0] < '\t' || rest_[0] > '\r')) {
      return;
    }
    line_ += std::ranges::count(rest_.substr(0, length), '\n');
    rest_.remove_prefix(length);
  }
}

void Tokens::advance() {
  skip_blanks();
  token_ = rest_.substr(0, rest_.empty() ? 0 : token_length());
  rest_.remove_prefix(token_.size());
}

std::size_t Tokens::token_length() const {
  const auto at = [&](std::size_t index) { return index < rest_.size() ? rest_[index] : '\0'; };
  const char first = rest_[0];
  std::size_t length = 1;
  if (first == '"') {
    for (; at(length) != '"'; length += at(length) == '\\' ? 2 : 1) {
      if (at(length) == '\0' || at(length) == '\n') {
        fail("a string never ends");
      }
    }
    return length + 1;
  }
  if (!continues_name(first) && first != '%' && first != '.') {
    return length;
  }
  for (bool decimal = is_digit(first);; ++length) {
    const char next = at(length);
    const bool after_exponent = decimal && (at(length - 1) | ' ') == 'e';
    if (first == '.' && next == ':' && at(length + 1) == ':') {
      ++length;
    } else if (!continues_name(next) && !(decimal && next == '.') &&
               !(after_exponent && (next == '+' || next == '-'))) {
      return length;
    }
    decimal = decimal && (is_digit(next) || next == '.' || (next | ' ') == 'e');
  }
}

}  // namespace atomverify::ptx
