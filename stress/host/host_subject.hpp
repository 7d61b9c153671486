// A host module, loaded into this process.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "atomverify/module/abi.hpp"
#include "model/scenario.hpp"

namespace atomverify {

class HostSubject {
 public:
  /// Loads the module, for good, and runs its setup.
  explicit HostSubject(const std::string& path);

  [[nodiscard]] const HostModule& module() const { return *module_; }
  [[nodiscard]] const Entries& entries() const { return entries_; }

  [[nodiscard]] const HostFunction& function_of(EntryIndex entry) const {
    return functions_.at(entry);
  }

  /// What performs the step: the subject, a control in its place, or the bystander.
  [[nodiscard]] HostFunction function_for(const Step& step, std::optional<Control> control) const;

  /// `block` is the first of the scenario's frame.
  Reply perform(const Step& step, Bits& block) const { return perform_at(step, &block); }
  /// For a block of which only the step's cell need be aligned.
  Reply perform_at(const Step& step, void* block) const;

 private:
  const HostModule* module_;
  Entries entries_;
  std::vector<HostFunction> functions_;
};

}  // namespace atomverify
