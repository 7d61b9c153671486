#include "host/host_subject.hpp"

#include <dlfcn.h>

#include <cfenv>
#include <stdexcept>

#include "host/host_controls.hpp"

namespace atomverify {
namespace {

const HostModule* load(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* module = library == nullptr ? nullptr : dlsym(library, "atomverify_host_module");
  if (module == nullptr) {
    throw std::runtime_error(library == nullptr
                                 ? std::string("the adapter's module does not load: ") + dlerror()
                                 : "the adapter has no ATOMVERIFY_ADAPTER(ops) { ... } block");
  }
  return static_cast<const HostModule*>(module);
}

}  // namespace

HostSubject::HostSubject(const std::string& path) : module_(load(path)) {
  module_->start(this, [](void* context, const EntryDescription* entry, const HostFunction* call) {
    auto& self = *static_cast<HostSubject*>(context);
    self.entries_.push_back(entry_of(*entry));
    self.functions_.push_back(*call);
  });
  // Loading a module built with -ffast-math makes this thread, and so the oracle, flush subnormals.
  std::fesetenv(FE_DFL_ENV);
}

HostFunction HostSubject::function_for(const Step& step, std::optional<Control> control) const {
  if (step.entry == bystander) {
    return bystander_function(step.type);
  }
  return control ? control_function(*control, step) : functions_.at(step.entry);
}

Reply HostSubject::perform(const Step& step, Bits& block) const {
  const HostFunction function = function_for(step, std::nullopt);
  const Operands operands = step.operands;
  Reply reply;
  function.perform(function.closure, reinterpret_cast<unsigned char*>(&block) + step.offset,
                   &operands, &reply);
  return reply;
}

}  // namespace atomverify
