#include "device/host_partner.hpp"

#include <atomic>

#include "atomverify/device/meeting.h"
#include "host/host_controls.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

Reply perform_atomically(const Step& step, void* address) {
  return with_type(step.type, [&]<class T>(T) {
    const std::atomic_ref cell(*static_cast<T*>(address));
    for (T old = cell.load();;) {
      const Bits seen = to_bits(old);
      const Effect effect = textbook_effect(step, seen);
      if (effect.stored == seen || cell.compare_exchange_weak(old, from_bits<T>(effect.stored))) {
        return reply_for(step, seen, effect);
      }
    }
  });
}

Reply perform_as(const Call& call, const Step& step, void* address) {
  if (call.performer <= atomverify_by_subject_unused) {
    return perform_atomically(step, address);
  }
  const HostFunction function =
      call.performer == atomverify_by_bystander
          ? bystander_function(step.type)
          : control_function(static_cast<Control>(call.performer - atomverify_by_lost_update),
                             step);
  Reply reply;
  function.perform(function.closure, address, &step.operands, &reply);
  return reply;
}

}  // namespace

std::vector<CallReply> play_on_host(const LaunchPlan& plan, Bits* blocks) {
  AtomverifyLane lane = plan.host_lane.value();
  // A host polls much faster than a device does, and must also outwait the kernel's start.
  lane.patience = 1 << 21;
  auto* memory = reinterpret_cast<unsigned char*>(blocks);
  std::vector<CallReply> replies;
  replies.reserve(std::size_t{lane.rounds} * lane.calls);
  for (unsigned round = 0; round < lane.rounds; ++round) {
    atomverify_meet(&lane, round, memory);
    unsigned char* block = memory + sizeof(Bits) * (lane.first_block + round * lane.stride);
    for (unsigned i = lane.first_call; i < lane.first_call + lane.calls; ++i) {
      const Call& call = plan.calls[i];
      Step step = step_of(call, 0);
      const bool wide = records_of(step) == 2;
      if (wide) {
        step.operands.a |= Bits{plan.calls[++i].a} << 64;
        step.operands.b |= Bits{plan.calls[i].b} << 64;
      }
      const Reply reply = perform_as(call, step, block + call.offset);
      replies.push_back(compact(reply));
      if (wide) {
        replies.push_back(compact({reply.value >> 64}));
      }
    }
  }
  return replies;
}

}  // namespace atomverify
