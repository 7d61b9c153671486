// All the PTX that a process has loaded, linked and decoded, with its variables in memory.
#pragma once

#include <deque>

#include "ptx/names.hpp"

namespace atomverify::ptx {

/// The source files that were linked together: one, or with -rdc several.
using Image = std::size_t;

class Program {
 public:
  /// Takes the PTX of each source file. Throws BadPtx.
  Image link(std::vector<std::string> texts);

  [[nodiscard]] std::optional<Symbol> find(Image image, std::string_view name) const;
  /// Null if no function has this address.
  [[nodiscard]] const Function* function_at(Word address) const;
  /// Null if the image defines no such function.
  [[nodiscard]] const Function* function(Image image, std::string_view name) const;
  [[nodiscard]] const std::deque<Function>& functions() const { return functions_; }
  [[nodiscard]] std::size_t instructions() const { return instructions_; }

  /// The highest that any file was compiled for: 75 for sm_75.
  [[nodiscard]] int architecture() const { return architecture_; }

  [[nodiscard]] Memory& memory() { return memory_; }
  [[nodiscard]] const Memory& memory() const { return memory_; }

 private:
  using Symbols = std::map<std::string_view, Symbol>;

  struct Module {
    std::string text;
    LineTable lines;
    Symbols internal;
  };

  struct LinkedImage {
    std::deque<Module> modules;
    Symbols exported;
  };

  class Linking;

  Memory memory_;
  std::deque<LinkedImage> images_;
  std::deque<Function> functions_;
  std::uint32_t instructions_ = 0;
  int architecture_ = 0;
};

}  // namespace atomverify::ptx
