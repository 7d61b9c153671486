#include "device/call_records.hpp"

#include <cstring>

#include "atomverify/device/controls.h"
#include "host/host_controls.hpp"
#include "model/fields.hpp"

namespace atomverify {

// The devices' C has enumerations of its own.
static_assert(atomverify_op_fence == static_cast<int>(Operation::fence) &&
              atomverify_seq_cst == static_cast<int>(MemoryOrder::seq_cst) &&
              atomverify_u128 == static_cast<int>(ValueType::u128) &&
              atomverify_bytes == Naming<ValueType>::names.size() &&
              atomverify_cas_result == static_cast<int>(Form::swapped_and_seen) &&
              atomverify_by_wide_write == performer_of(Control::wide_write));

void append_call(std::vector<Call>& calls, const Step& step, std::optional<Control> control,
                 std::size_t block) {
  // A control knows only integers, of which bools and pointers are made.
  const bool by_control = control && !is_user_defined(step.operation);
  Call call = call_by(call_of(by_control ? on_integer(step) : step), control);
  call.offset = static_cast<unsigned short>(block_size * block +
                                            static_cast<std::size_t>(step.bytes().offset));
  if (goes_by_bytes(step)) {
    append_call_by_bytes(calls, step, call, call_bytes(step, step.operands));
    return;
  }
  calls.push_back(call);
  if (records_of(step) == 2) {
    calls.push_back({.a = static_cast<AtomverifyWord>(step.operands.a >> 64),
                     .b = static_cast<AtomverifyWord>(step.operands.b >> 64)});
  }
}

void append_call_by_bytes(std::vector<Call>& calls, const Step& step, Call first,
                          const CallBytes& bytes) {
  const Cell around = surroundings_of(step);
  first.type = atomverify_bytes;
  first.a = static_cast<unsigned>(step.bytes().size);
  first.b = static_cast<unsigned>(256 * (step.bytes().offset - around.offset) + around.size);
  calls.push_back(first);
  for (std::size_t word = 0; word + 1 < records_of(step); ++word) {
    Call& record = calls.emplace_back();
    std::memcpy(&record.a, bytes.a + 8 * word, 8);
    std::memcpy(&record.b, bytes.b + 8 * word, 8);
  }
}

void read_reply_by_bytes(const Step& step, const CallReply*& records, CallBytes& bytes) {
  bytes.succeeded = records++->swapped != 0;
  for (std::size_t word = 0; word + 1 < records_of(step); ++word) {
    std::memcpy(bytes.value + 8 * word, &records++->value, 8);
  }
}

Reply read_reply(const Step& step, const CallReply*& records) {
  if (goes_by_bytes(step)) {
    CallBytes bytes{};
    read_reply_by_bytes(step, records, bytes);
    return reply_of(step, bytes);
  }
  Reply reply = reply_of(*records++);
  if (records_of(step) == 2) {
    reply.value |= Bits{records++->value} << 64;
  }
  return reply;
}

}  // namespace atomverify
