// What one device thread does, in the C that CUDA, HIP and OpenCL have in common. The host decides
// everything else. The includer defines atomverify_perform(entry, cell, a, b), which calls the
// subject.
#ifndef ATOMVERIFY_LANES_H
#define ATOMVERIFY_LANES_H

#include "atomverify/device/controls.h"
#include "atomverify/device/meeting.h"

ATOMVERIFY_INLINE AtomverifyResult atomverify_call(AtomverifyCall call, AtomverifyBits a,
                                                   AtomverifyBits b,
                                                   ATOMVERIFY_SPACE unsigned char* cell) {
  const AtomverifyResult nothing = {0, 0};
  if (call.performer == atomverify_by_subject) {
    return atomverify_perform(call.entry, cell, a, b);
  }
  if (call.performer == atomverify_by_subject_unused) {
    atomverify_perform(call.entry, cell, a, b);
    return nothing;
  }
  return atomverify_control(call, a, b, cell);
}

ATOMVERIFY_INLINE AtomverifyReply atomverify_reply(AtomverifyBits value, AtomverifyWord swapped) {
  const AtomverifyReply reply = {(AtomverifyWord)value, swapped};
  return reply;
}

ATOMVERIFY_INLINE void atomverify_race_lane(AtomverifyLane lane,
                                            const ATOMVERIFY_GLOBAL AtomverifyCall* calls,
                                            ATOMVERIFY_SPACE unsigned char* memory,
                                            ATOMVERIFY_GLOBAL AtomverifyReply* replies) {
  unsigned reply = lane.first_reply;
  for (unsigned round = 0; round < lane.rounds; ++round) {
    atomverify_meet(&lane, round, memory);
    ATOMVERIFY_SPACE unsigned char* block =
        memory + 16 * (size_t)(lane.first_block + round * lane.stride);
    for (unsigned i = 0; i < lane.calls; ++i) {
      const AtomverifyCall call = calls[lane.first_call + i];
      const int wide = call.type == atomverify_u128;
      AtomverifyBits a = call.a, b = call.b;
      if (wide) {
        ++i;
        a |= (AtomverifyBits)calls[lane.first_call + i].a << 32 << 32;
        b |= (AtomverifyBits)calls[lane.first_call + i].b << 32 << 32;
      }
      const AtomverifyResult result = atomverify_call(call, a, b, block + call.offset);
      replies[reply++] = atomverify_reply(result.value, result.swapped);
      if (wide) {
        replies[reply++] = atomverify_reply(result.value >> 32 >> 32, 0);
      }
    }
  }
}

// All threads call on the one block, unless `spread` keeps some bits of the lane's number to pick
// among several. If `uniform`, every offset is zero, and the compiler can see that a whole warp
// uses one address; nvcc then merges its atomics into one.
ATOMVERIFY_INLINE void atomverify_storm_lane(size_t lane, unsigned count, unsigned uniform,
                                             unsigned spread,
                                             const ATOMVERIFY_GLOBAL AtomverifyCall* calls,
                                             ATOMVERIFY_SPACE unsigned char* memory,
                                             ATOMVERIFY_GLOBAL AtomverifyReply* replies) {
  const size_t first = lane * count;
  if (uniform != 0) {
    for (size_t i = first; i < first + count; ++i) {
      const AtomverifyCall call = calls[i];
      const AtomverifyResult result = atomverify_call(call, call.a, call.b, memory);
      replies[i] = atomverify_reply(result.value, result.swapped);
    }
  } else {
    ATOMVERIFY_SPACE unsigned char* block = memory + 16 * (lane & spread);
    for (size_t i = first; i < first + count; ++i) {
      const AtomverifyCall call = calls[i];
      const AtomverifyResult result = atomverify_call(call, call.a, call.b, block + call.offset);
      replies[i] = atomverify_reply(result.value, result.swapped);
    }
  }
}

#endif
