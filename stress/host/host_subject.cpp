#include "host/host_subject.hpp"

#include <array>
#include <cfenv>

#include "generators/call_sites.hpp"
#include "host/host_controls.hpp"
#include "module_loading.hpp"

namespace atomverify {
namespace {

template <CallSite site>
void perform_at_site(void* entry, void* cell, const Operands* operands, Reply* reply) {
  const auto& function = *static_cast<const HostFunction*>(entry);
  function.perform_at(function.closure, cell, operands, reply, site);
}

/// The result refers to `function`.
HostFunction at_call_site(const HostFunction& function, const Step& step) {
  using enum CallSite;
  const bool is_ordinary = step.call_site == literal
                               ? !has_literal_operands(step)
                               : step.call_site == ordinary && !step.result_unused;
  if (is_ordinary || function.perform_at == nullptr) {
    return function;
  }
  constexpr std::array by_site{perform_at_site<ordinary>, perform_at_site<literal>,
                               perform_at_site<repeated>, perform_at_site<between_accesses>};
  return {by_site.at(static_cast<std::size_t>(step.call_site)),
          const_cast<HostFunction*>(&function)};
}

}  // namespace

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
  return control ? control_function(*control, step) : at_call_site(function_of(step.entry), step);
}

Reply HostSubject::perform_at(const Step& step, void* block) const {
  const HostFunction function = function_for(step, std::nullopt);
  const Operands operands = step.operands;
  Reply reply;
  function.perform(function.closure, static_cast<unsigned char*>(block) + step.bytes().offset,
                   &operands, &reply);
  return step.result_unused ? Reply{} : reply;
}

}  // namespace atomverify
