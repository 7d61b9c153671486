#include "host/host_controls.hpp"

#include <array>

namespace atomverify {
namespace {

struct Manner {
  Control control;
  Form form;
};

/// A closure for each manner.
void* closure_for(Control control, Form form) {
  constexpr std::size_t controls = 3;
  constexpr std::size_t forms = 5;
  static auto manners = [] {
    std::array<Manner, controls * forms> all{};
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = {static_cast<Control>(i / forms), static_cast<Form>(i % forms)};
    }
    return all;
  }();
  return &manners.at(static_cast<std::size_t>(control) * forms + static_cast<std::size_t>(form));
}

// One function for each operation and type keeps a control's window as narrow as plain code's.
template <Operation operation, class T>
void perform(void* closure, void* cell, const Operands* operands, Reply* reply) {
  const Manner manner = *static_cast<const Manner*>(closure);
  *reply = perform_control<T>(manner.control, operation, manner.form, cell, *operands);
}

template <class T>
void store(void*, void* cell, const Operands* operands, Reply* reply) {
  *static_cast<volatile T*>(cell) = from_bits<T>(operands->a);
  *reply = {};
}

}  // namespace

HostFunction control_function(Control control, const Step& step) {
  return with_type(step.type, [&]<class T>(T) {
#define ATOMVERIFY_ROW(name, operands, domain, stored) &perform<Operation::name, T>,
    static constexpr std::array by_operation{ATOMVERIFY_OPERATIONS(ATOMVERIFY_ROW)};
#undef ATOMVERIFY_ROW
    return HostFunction{by_operation.at(static_cast<std::size_t>(step.operation)),
                        closure_for(control, step.form)};
  });
}

HostFunction bystander_function(ValueType type) {
  return with_type(type, []<class T>(T) { return HostFunction{&store<T>, nullptr}; });
}

}  // namespace atomverify
