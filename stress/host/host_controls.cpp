#include "host/host_controls.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace atomverify {
namespace {

struct Manner {
  Control control;
  Form form;
  const Custom* custom;
};

/// Lives as long as the calling thread.
void* closure_for(Control control, const Step& step) {
  thread_local std::map<std::tuple<Control, Form, const Custom*>, Manner> manners;
  return &manners
              .try_emplace({control, step.form, step.custom},
                           Manner{control, step.form, step.custom})
              .first->second;
}

// One function for each operation and type keeps a control's window as narrow as plain code's.
template <Operation operation, class T>
void perform(void* closure, void* cell, const Operands* operands, Reply* reply) {
  const Manner& manner = *static_cast<const Manner*>(closure);
  *reply =
      perform_control<T>(manner.control, operation, manner.form, cell, *operands, [&](Bits old) {
        if constexpr (is_user_defined(operation)) {
          const UserMeaning& meaning = manner.custom->meaning;
          Bits stored = 0;
          meaning.apply(meaning.closure, &old, operands, &stored);
          return stored;
        } else {
          return to_bits(stored_value(operation, from_bits<T>(old), from_bits<T>(operands->a),
                                      from_bits<T>(operands->b)));
        }
      });
}

template <class T>
void store(void*, void* cell, const Operands* operands, Reply* reply) {
  using Word = detail::UnsignedLike<T>;
  *static_cast<volatile Word*>(cell) = static_cast<Word>(operands->a);
  *reply = {};
}

}  // namespace

HostFunction control_function(Control control, const Step& step) {
  return with_type(step.type, [&]<class T>(T) {
#define ATOMVERIFY_ROW(name, operands, domain, stored) &perform<Operation::name, T>,
    static constexpr std::array by_operation{ATOMVERIFY_OPERATIONS(ATOMVERIFY_ROW) &
                                             perform<Operation::user_nullary, T>};
#undef ATOMVERIFY_ROW
    return HostFunction{by_operation.at(static_cast<std::size_t>(
                            std::min(step.operation, Operation::user_nullary))),
                        closure_for(control, step)};
  });
}

HostFunction bystander_function(ValueType type) {
  return with_type(type, []<class T>(T) { return HostFunction{&store<T>, nullptr}; });
}

}  // namespace atomverify
