// What one device thread does, in the C that CUDA, HIP and OpenCL have in common. The host decides
// everything else. The includer defines:
//
//   ATOMVERIFY_INLINE           qualifies a device function
//   ATOMVERIFY_GLOBAL           the address space of the tables
//   ATOMVERIFY_SPACE            the address space of the cells
//   ATOMVERIFY_FENCE()          a memory fence
//   ATOMVERIFY_LINGERING_READS  how long the two-step control leaves its wrong value
//   atomverify_perform(entry, cell, a, b), which calls the subject
#ifndef ATOMVERIFY_LANES_H
#define ATOMVERIFY_LANES_H

#include "atomverify/device/controls.h"
#include "atomverify/device/meeting.h"

// `cell` is `block + call.offset`, given apart so that a caller can make it provably uniform.
ATOMVERIFY_INLINE AtomverifyReply atomverify_call(AtomverifyCall call,
                                                  ATOMVERIFY_SPACE unsigned char* block,
                                                  ATOMVERIFY_SPACE unsigned char* cell) {
  const AtomverifyReply nothing = {0, 0};
  if (call.performer == atomverify_by_subject) {
    return atomverify_perform(call.entry, cell, call.a, call.b);
  }
  if (call.performer == atomverify_by_subject_unused) {
    atomverify_perform(call.entry, cell, call.a, call.b);
    return nothing;
  }
  return atomverify_control(call, block);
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
      replies[reply++] = atomverify_call(call, block, block + call.offset);
    }
  }
}

// All threads call on the one block. If `uniform`, every offset is zero, and the compiler can see
// that a whole warp uses one address; nvcc then merges its atomics into one.
ATOMVERIFY_INLINE void atomverify_storm_lane(size_t first, unsigned count, unsigned uniform,
                                             const ATOMVERIFY_GLOBAL AtomverifyCall* calls,
                                             ATOMVERIFY_SPACE unsigned char* block,
                                             ATOMVERIFY_GLOBAL AtomverifyReply* replies) {
  if (uniform != 0) {
    for (size_t i = first; i < first + count; ++i) {
      replies[i] = atomverify_call(calls[i], block, block);
    }
  } else {
    for (size_t i = first; i < first + count; ++i) {
      replies[i] = atomverify_call(calls[i], block, block + calls[i].offset);
    }
  }
}

#endif
