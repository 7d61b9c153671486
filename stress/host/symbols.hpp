// From addresses in a loaded module to what its source calls them.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "findings/interleaving.hpp"

struct Dwfl;

namespace atomverify {

class Symbols {
 public:
  /// Of the module that holds this address.
  explicit Symbols(const void* within);

  /// For return addresses, innermost first: the innermost line that belongs to neither the
  /// standard library nor atomverify.
  [[nodiscard]] SourceLine line_of(std::span<const void* const> stack) const;

  /// The name of the variable, without its scope. Empty if the module has none there.
  [[nodiscard]] std::string variable_at(const void* address) const;

 private:
  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
};

}  // namespace atomverify
