#include "host/host_subject.hpp"

#include <cfenv>

#include "host/host_controls.hpp"
#include "module_loading.hpp"

namespace atomverify {

HostSubject::HostSubject(const std::string& path)
    : module_(static_cast<const HostModule*>(
          module_symbol(path, "atomverify_host_module", FailureKind::error))) {
  module_->start(this, [](void* context, const EntryDescription* entry, const HostFunction* call) {
    auto& self = *static_cast<HostSubject*>(context);
    self.entries_.push_back(entry_of(*entry));
    self.functions_.push_back(*call);
  });
  // Loading a module built with -ffast-math makes this thread, and so the oracle, flush subnormals.
  std::fesetenv(FE_DFL_ENV);
}

HostFunction HostSubject::function_for(const Step& step, std::optional<Control> control) const {
  if (step.is_coded()) {
    return coded_function(step, control,
                          step.entry == bystander ? HostFunction{} : functions_.at(step.entry));
  }
  if (step.entry == bystander) {
    return bystander_function(step);
  }
  return control ? control_function(*control, step) : functions_.at(step.entry);
}

Reply HostSubject::perform(const Step& step, Bits& block) const {
  const HostFunction function = function_for(step, std::nullopt);
  const Operands operands = step.operands;
  Reply reply;
  function.perform(function.closure, reinterpret_cast<unsigned char*>(&block) + step.bytes().offset,
                   &operands, &reply);
  return reply;
}

}  // namespace atomverify
