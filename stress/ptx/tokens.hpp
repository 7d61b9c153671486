// Cuts PTX into names, .directives, numbers, "strings" and single marks.
#pragma once

#include <string>

#include "ptx/syntax.hpp"

namespace atomverify::ptx {

/// A copy remembers a position.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  /// Empty at the end.
  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] bool at_name() const;
  [[nodiscard]] bool at_number() const;
  [[nodiscard]] bool at_directive() const { return token_.size() > 1 && token_[0] == '.'; }

  std::string_view take();
  /// Takes the next token if it is this one.
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view take_name();
  Term take_number();
  Word take_integer();
  /// Without its quotes and escapes.
  std::string take_string();

  /// Throws BadPtx.
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail_for_lack_of(std::string_view wanted) const;

 private:
  void skip_blanks();
  void advance();
  [[nodiscard]] std::size_t token_length() const;

  std::string_view rest_;
  std::string_view token_;
  std::size_t line_ = 1;
};

}  // namespace atomverify::ptx
