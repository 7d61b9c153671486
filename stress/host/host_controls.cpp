#include "host/host_controls.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "atomverify/device/byte_controls.hpp"
#include "model/fields.hpp"
#include "model/frame.hpp"
#include "oracle/semantics.hpp"
#include "storm/storm.hpp"

namespace atomverify {
namespace {

struct ControlClosure {
  Control control;
  Form form;
  const Custom* custom;
  Operation operation;
};

/// Lives as long as the calling thread.
void* closure_for(Control control, const Step& step) {
  thread_local std::map<std::tuple<Control, Form, const Custom*, Operation>, ControlClosure>
      closures;
  return &closures
              .try_emplace({control, step.form, step.custom, step.operation},
                           ControlClosure{control, step.form, step.custom, step.operation})
              .first->second;
}

// One function for each operation and type keeps a control's window as narrow as plain code's.
template <Operation operation, class T>
[[gnu::flatten]] void perform_control(void* closure, void* address, const Operands* operands,
                                      Reply* reply) {
  const auto [control, form, custom, listed] = *static_cast<const ControlClosure*>(closure);
  const AtomverifyCall call{.performer = performer_of(control),
                            .operation = static_cast<unsigned char>(operation),
                            .form = static_cast<unsigned char>(form)};
  auto* cell = static_cast<unsigned char*>(address);
  const T a = from_bits<T>(operands->a);

  const Bits old = atomverify_read(cell, sizeof(T));
  Bits stored = 0;
  if constexpr (is_user_defined(operation)) {
    const Step step{
        .operation = listed,
        .type = custom->is_struct ? detail::unsigned_of(sizeof(T)) : custom->fields.front().type,
        .custom = custom,
        .operands = *operands};
    stored = textbook_effect(step, old).stored;
  } else {
    stored = to_bits(stored_value(operation, from_bits<T>(old), a, from_bits<T>(operands->b)));
  }
  const AtomverifyResult result =
      atomverify_finish_control(call, cell, sizeof(T), old, {stored, from_bits<T>(old) == a});
  *reply = {result.value, result.swapped != 0};
}

template <class T>
void store_plainly(void*, void* cell, const Operands* operands, Reply* reply) {
  atomverify_write(static_cast<unsigned char*>(cell), sizeof(T), operands->a);
  *reply = {};
}

/// What the bystander does in the test of a claim.
template <class Word, int order>
decltype(HostFunction::perform) ordered_access(Operation operation) {
  if (operation == Operation::load) {
    return [](void*, void* cell, const Operands*, Reply* reply) {
      *reply = {__atomic_load_n(static_cast<Word*>(cell), order)};
    };
  }
  if (operation == Operation::store) {
    return [](void*, void* cell, const Operands* operands, Reply* reply) {
      __atomic_store_n(static_cast<Word*>(cell), from_bits<Word>(operands->a), order);
      *reply = {};
    };
  }
  return [](void*, void*, const Operands*, Reply* reply) {
    ATOMVERIFY_PUBLISH();
    *reply = {};
  };
}

template <int order>
HostFunction ordered_function(const Step& step) {
  switch (step.cell().size) {
    case 1: return {ordered_access<std::uint8_t, order>(step.operation)};
    case 2: return {ordered_access<std::uint16_t, order>(step.operation)};
    case 4: return {ordered_access<std::uint32_t, order>(step.operation)};
    default: return {ordered_access<std::uint64_t, order>(step.operation)};
  }
}

struct CodedClosure {
  Step step;
  Call call;
  HostFunction subject;
};

void perform_coded(void* closure, void* cell, const Operands* operands, Reply* reply) {
  const CodedClosure& coded = *static_cast<const CodedClosure*>(closure);
  const Step& step = coded.step;
  CallBytes bytes = call_bytes(step, *operands);
  if (coded.call.performer == atomverify_by_subject) {
    coded.subject.perform_by_bytes(coded.subject.closure, cell, &bytes);
  } else {
    const unsigned size = step.coding.size;
    const UserMeaning& meaning = step.custom->meaning;
    detail::control_by_bytes(
        coded.call,
        {static_cast<unsigned char*>(cell), size, step.offset == 0 ? 0 : size, 2 * size}, bytes,
        [&](CallBytes& call) { meaning.apply(meaning.closure, &call); });
  }
  *reply = reply_of(step, bytes);
}

}  // namespace

HostFunction coded_function(const Step& step, std::optional<Control> control,
                            const HostFunction& subject) {
  thread_local std::map<std::tuple<EntryIndex, int, int>, CodedClosure> closures;
  const Call call = call_by(call_of(step), control);
  CodedClosure& closure = closures[{step.entry, call.performer, step.offset}];
  closure = {step, call, subject};
  return {perform_coded, &closure};
}

HostFunction control_function(Control control, const Step& step) {
  return with_type(step.type, [&]<class T>(T) {
#define ATOMVERIFY_ROW(name, operands, domain, stored) &perform_control<Operation::name, T>,
    static constexpr std::array by_operation{ATOMVERIFY_OPERATIONS(ATOMVERIFY_ROW) &
                                             perform_control<Operation::user_nullary, T>};
#undef ATOMVERIFY_ROW
    // The last of them asks the oracle what to store.
    const Operation operation = moves_pointer(step)
                                    ? Operation::user_nullary
                                    : std::min(on_integer(step).operation, Operation::user_nullary);
    return HostFunction{by_operation.at(static_cast<std::size_t>(operation)),
                        closure_for(control, step)};
  });
}

HostFunction bystander_function(const Step& step) {
  if (step.order == MemoryOrder::seq_cst) {
    return ordered_function<__ATOMIC_SEQ_CST>(step);
  }
  if (step.operation == Operation::load) {
    return ordered_function<__ATOMIC_RELAXED>(step);
  }
  return with_type(step.type, []<class T>(T) { return HostFunction{&store_plainly<T>, nullptr}; });
}

}  // namespace atomverify
