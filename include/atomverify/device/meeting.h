// How partners on a device keep in step.
#ifndef ATOMVERIFY_MEETING_H
#define ATOMVERIFY_MEETING_H

#include "atomverify/device/records.h"

// Before each burst, waits for the partners and then for a varying time. No device promises that a
// partner runs at all, so the wait is bounded, and a lane that waited in vain waits no more.
ATOMVERIFY_INLINE void atomverify_meet(AtomverifyLane* lane, unsigned round,
                                       ATOMVERIFY_SPACE unsigned char* memory) {
  if (lane->party < 2 || round % lane->burst != 0) {
    return;
  }
  volatile ATOMVERIFY_SPACE unsigned* progress =
      (volatile ATOMVERIFY_SPACE unsigned*)(memory + 16 * (AtomverifyWord)lane->meeting);
  progress[lane->member] = round + 1;
  unsigned polls = 0;
  for (unsigned partner = 0; partner < lane->party; ++partner) {
    while (polls < lane->patience && progress[partner] <= round) {
      ++polls;
    }
  }
  if (polls == lane->patience) {
    lane->patience = 0;
  }
  // ptxas deletes a loop that only counts, even on a volatile local. No compiler can skip this
  // hash, since a store depends on it, nor start it before the wait is over.
  unsigned hash = polls;
  for (unsigned delay = ((lane->first_reply + round) * 2654435761U >> 16) & lane->delay_mask;
       delay != 0; --delay) {
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
  }
  if (hash == ~0U) {
    progress[lane->member] = round + 1;
  }
}

#endif
