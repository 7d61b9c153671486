// What one thread of a launch does, in the C that CUDA, HIP and OpenCL have in common. The host
// decides everything else. The includer defines atomverify_perform(entry, cell, a, b), which calls
// the subject, and on CUDA and HIP has_calls_by_bytes and atomverify_call_by_bytes.
#ifndef ATOMVERIFY_THREADS_H
#define ATOMVERIFY_THREADS_H

#include "atomverify/device/controls.h"

// Waits for the instance's other threads, and then for a varying time. No device promises that they
// run at all, so the wait is bounded, and a thread that waited in vain waits no more.
ATOMVERIFY_INLINE void atomverify_synchronise(AtomverifyThread* thread, unsigned round,
                                              ATOMVERIFY_SPACE unsigned char* memory) {
  volatile ATOMVERIFY_SPACE unsigned* progress =
      (volatile ATOMVERIFY_SPACE unsigned*)(memory + 16 * (AtomverifyWord)thread->barrier_block);
  progress[thread->rank] = round + 1;
  unsigned polls = 0;
  for (unsigned rank = 0; rank < thread->barrier_threads; ++rank) {
    while (polls < thread->max_polls && progress[rank] <= round) {
      ++polls;
    }
  }
  if (polls == thread->max_polls) {
    thread->max_polls = 0;
  }
  // ptxas deletes a loop that only counts, even on a volatile local. No compiler can skip this
  // hash, since a store depends on it, nor start it before the wait is over.
  unsigned hash = polls;
  for (unsigned delay = ((thread->first_reply + round) * 2654435761U >> 16) & thread->delay_mask;
       delay != 0; --delay) {
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
  }
  if (hash == ~0U) {
    progress[thread->rank] = round + 1;
  }
}

#ifndef ATOMVERIFY_HOST  // There the includer defines this function instead.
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
#endif

ATOMVERIFY_INLINE AtomverifyReply atomverify_reply(AtomverifyBits value, AtomverifyWord swapped) {
  const AtomverifyReply reply = {(AtomverifyWord)value, swapped};
  return reply;
}

ATOMVERIFY_INLINE void atomverify_race(AtomverifyThread thread,
                                       const ATOMVERIFY_GLOBAL AtomverifyCall* calls,
                                       ATOMVERIFY_SPACE unsigned char* memory,
                                       ATOMVERIFY_GLOBAL AtomverifyReply* replies) {
  unsigned reply = thread.first_reply;
  for (unsigned round = 0; round < thread.rounds; ++round) {
    if (thread.barrier_threads > 1 && round % thread.rounds_per_barrier == 0) {
      atomverify_synchronise(&thread, round, memory);
    }
    ATOMVERIFY_SPACE unsigned char* block =
        memory + 16 * (size_t)(thread.first_block + round * thread.stride);
    for (unsigned i = 0; i < thread.calls; ++i) {
      const AtomverifyCall call = calls[thread.first_call + i];
#if defined(ATOMVERIFY_CUDA) || defined(ATOMVERIFY_HIP)
      if (has_calls_by_bytes() && call.type == atomverify_bytes) {
        const unsigned words = atomverify_call_by_bytes(calls + thread.first_call + i,
                                                        block + call.offset, replies + reply);
        i += words;
        reply += 1 + words;
        continue;
      }
#endif
      const bool wide = call.type == atomverify_u128;
      AtomverifyBits a = call.a, b = call.b;
      if (wide) {
        ++i;
        a |= (AtomverifyBits)calls[thread.first_call + i].a << 32 << 32;
        b |= (AtomverifyBits)calls[thread.first_call + i].b << 32 << 32;
      }
      const AtomverifyResult result = atomverify_call(call, a, b, block + call.offset);
      replies[reply++] = atomverify_reply(result.value, result.swapped);
      if (wide) {
        replies[reply++] = atomverify_reply(result.value >> 32 >> 32, 0);
      }
    }
  }
}

// The thread with this index in the grid takes its part in a race or a storm.
ATOMVERIFY_INLINE void atomverify_run_thread(size_t index, AtomverifyStorm storm,
                                             const ATOMVERIFY_GLOBAL AtomverifyThread* threads,
                                             const ATOMVERIFY_GLOBAL AtomverifyCall* calls,
                                             ATOMVERIFY_SPACE unsigned char* memory,
                                             ATOMVERIFY_GLOBAL AtomverifyReply* replies) {
  const size_t first = index * storm.calls_per_thread;
  const size_t end = index < storm.threads ? first + storm.calls_per_thread : first;
  if (storm.calls_per_thread == 0) {
    atomverify_race(threads[index], calls, memory, replies);
  } else if (storm.uniform != 0) {
    // The compiler can see that a whole warp uses one address; ptxas then merges its atomics.
    for (size_t i = first; i < end; ++i) {
      const AtomverifyCall call = calls[i];
      const AtomverifyResult result = atomverify_call(call, call.a, call.b, memory);
      replies[i] = atomverify_reply(result.value, result.swapped);
    }
  } else {
    ATOMVERIFY_SPACE unsigned char* block = memory + 16 * (index & storm.block_mask);
    for (size_t i = first; i < end; ++i) {
      const AtomverifyCall call = calls[i];
      const AtomverifyResult result = atomverify_call(call, call.a, call.b, block + call.offset);
      replies[i] = atomverify_reply(result.value, result.swapped);
    }
  }
}

#endif
