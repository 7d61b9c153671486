// The functions of an instrumented module, their basic blocks, and the lines that those stand for.
//
// Nothing is disassembled. The module is linked with its relocations kept, and those tell where
// each function calls the hook of a basic block, what else it calls, and which constants it loads.
// Code belongs to the block whose hook comes last before it.
#pragma once

#include <memory>
#include <set>
#include <span>

#include "explore/feedback.hpp"
#include "findings/line_coverage.hpp"

namespace atomverify {

class ModuleCode {
 public:
  /// Of the module that holds this address.
  explicit ModuleCode(const void* within);

  /// Of the functions that have been part of a run, and of those that they can call by name.
  [[nodiscard]] LineCoverage lines_reached() const;

  /// The floats that the functions around these sites load, and their 64-bit immediate operands.
  [[nodiscard]] std::vector<Constant> constants_near(std::span<const CodeSite> sites) const;

  struct Function {
    /// All addresses are those in the file.
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    /// Each ascends, and has an address within each call instruction.
    std::vector<std::uint64_t> block_hooks, other_calls;
    /// By index.
    std::set<std::size_t> callees;
    std::vector<Constant> constants;
  };

 private:
  std::string path_;
  std::uintptr_t base_ = 0;
  /// By address.
  std::vector<Function> functions_;
};

}  // namespace atomverify
