// Tells, at compile time, the few asm statements that need no GPU from the rest.
#pragma once

namespace atomverify::emulation {

enum class Assembly { compiler_barrier, fence, trap, unknown };

/// The source text between the parentheses of an asm statement.
class AssemblyText {
 public:
  constexpr explicit AssemblyText(const char* source) {
    bool quoted = false;
    for (; *source != '\0' && (quoted || *source != ':'); ++source) {
      if (*source == '"') {
        quoted = !quoted;
      } else if (*source == '\\' && (source[1] == 'n' || source[1] == 't')) {
        ++source;
      } else if (*source != ' ') {
        append(*source);
      }
    }
    operands_ = source;
  }

  [[nodiscard]] constexpr Assembly kind() const {
    if (!operands_can_be_dropped()) {
      return Assembly::unknown;
    }
    if (length_ == 0) {
      return Assembly::compiler_barrier;
    }
    if (is_only("membar.") || is_only("fence.")) {
      return Assembly::fence;
    }
    return is_only("trap;") ? Assembly::trap : Assembly::unknown;
  }

 private:
  static constexpr int capacity = 32;

  constexpr void append(char letter) {
    if (length_ < capacity) {
      code_[length_] = letter;
    }
    ++length_;
  }

  /// Whether the code is a single instruction that starts with `prefix`.
  [[nodiscard]] constexpr bool is_only(const char* prefix) const {
    if (length_ > capacity) {
      return false;
    }
    for (int i = 0; prefix[i] != '\0'; ++i) {
      if (code_[i] != prefix[i]) {
        return false;
      }
    }
    for (int i = 0; i + 1 < length_; ++i) {
      if (code_[i] == ';') {
        return false;
      }
    }
    return true;
  }

  /// Whether no operand is a pure output, and each is a name, perhaps dereferenced.
  [[nodiscard]] constexpr bool operands_can_be_dropped() const {
    bool in_expression = false;
    for (const char* rest = operands_; *rest != '\0'; ++rest) {
      if (*rest == '=' || (in_expression && *rest != ')' && !is_harmless(*rest))) {
        return false;
      }
      in_expression = *rest == '(' || (in_expression && *rest != ')');
    }
    return true;
  }

  static constexpr bool is_harmless(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || letter == '*' || letter == '&' ||
           letter == ' ';
  }

  char code_[capacity]{};  ///< The start of the instructions, without white space.
  int length_ = 0;         ///< Of all of them.
  const char* operands_ = nullptr;
};

}  // namespace atomverify::emulation
