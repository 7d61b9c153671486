// Counts the outcomes of a finished race where they are, so that the host reads each kind once. In
// the C that CUDA, HIP and OpenCL have in common. It uses no atomics, since those are on trial.
#ifndef ATOMVERIFY_TALLY_H
#define ATOMVERIFY_TALLY_H

#include "atomverify/device/records.h"

// Compares one round with a row, or else copies it there. Returns whether they are the same.
ATOMVERIFY_INLINE bool atomverify_match_round(const ATOMVERIFY_GLOBAL AtomverifyTally* tally,
                                              AtomverifyInstance instance, unsigned round,
                                              const ATOMVERIFY_GLOBAL AtomverifyWord* memory,
                                              const ATOMVERIFY_GLOBAL AtomverifyWord* replies,
                                              ATOMVERIFY_GLOBAL AtomverifyWord* row, bool copies) {
  const ATOMVERIFY_GLOBAL AtomverifyWord* part =
      memory + 2 * (size_t)(instance.first_block + round * instance.stride);
  unsigned words = tally->frame_words;
  replies += 2 * (size_t)instance.first_reply;
  for (unsigned rank = 0;; ++rank) {
    for (unsigned i = 0; i < words; ++i) {
      if (copies) {
        row[i] = part[i];
      } else if (row[i] != part[i]) {
        return false;
      }
    }
    if (rank == tally->threads) {
      return true;
    }
    row += words;
    words = tally->reply_words[rank];
    part = replies + (size_t)round * words;
    replies += (size_t)instance.rounds * words;
  }
}

ATOMVERIFY_INLINE void atomverify_count(const ATOMVERIFY_GLOBAL AtomverifyTally* tally,
                                        const ATOMVERIFY_GLOBAL AtomverifyInstance* instances,
                                        const ATOMVERIFY_GLOBAL AtomverifyWord* memory,
                                        const ATOMVERIFY_GLOBAL AtomverifyWord* replies,
                                        ATOMVERIFY_GLOBAL AtomverifyWord* counts) {
  ATOMVERIFY_GLOBAL AtomverifyWord* const first_row = counts + tally->first_word + 1;
  const unsigned row_words = tally->row_words;
  unsigned rows = 0;
  for (unsigned i = 0; i < tally->instances; ++i) {
    const AtomverifyInstance instance = instances[tally->first_instance + i];
    for (unsigned round = 0; round < instance.rounds; ++round) {
      ATOMVERIFY_GLOBAL AtomverifyWord* row = first_row;
      unsigned at = 0;
      while (at < rows &&
             !atomverify_match_round(tally, instance, round, memory, replies, row + 1, false)) {
        ++at;
        row += row_words;
      }
      if (at < rows) {
        ++row[0];
      } else if (rows++ < tally->capacity) {
        row[0] = 1;
        atomverify_match_round(tally, instance, round, memory, replies, row + 1, true);
      } else {
        counts[tally->first_word] = rows;
        return;
      }
    }
  }
  counts[tally->first_word] = rows;
}

#endif
