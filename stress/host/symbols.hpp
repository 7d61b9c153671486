// From addresses in a loaded module to what its source calls them.
#pragma once

#include <elfutils/libdw.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "findings/interleaving.hpp"

struct Dwfl;

namespace atomverify {

/// A file as reports name it: from the folder of the compilation, if it lies within.
std::string source_name(const char* file, const char* folder);

/// 0 if the entry lacks that attribute.
Dwarf_Word number_in(Dwarf_Die& die, unsigned name);

class Symbols {
 public:
  /// Of the module that holds this address.
  explicit Symbols(const void* within);

  /// For return addresses, innermost first: the innermost line that belongs to neither the
  /// standard library nor atomverify.
  [[nodiscard]] SourceLine line_of(std::span<const void* const> stack) const;

  /// The name of the variable, without its scope. Empty if the module has none there.
  [[nodiscard]] std::string variable_at(const void* address) const;

  struct Function {
    /// As the linker knows it.
    std::string name;
    bool imported = false;
    /// Stands for the source that it was compiled from, if the module tells.
    std::optional<std::uint64_t> unit;
    bool in_fortran = false;
  };

  /// Those that the module defines or calls. An imported variable may be among them.
  [[nodiscard]] std::vector<Function> functions() const;

 private:
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
  const void* within_;
};

}  // namespace atomverify
