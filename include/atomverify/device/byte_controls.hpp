// The controls of controls.h, for the calls that go by bytes: on a struct, or with a meaning that
// only the adapter knows. The host and CUDA and HIP devices run this code.
#pragma once

#include "atomverify/device/controls.h"
#include "atomverify/device/plain_bytes.hpp"

namespace atomverify::detail {

/// A cell, and the memory around it that a wide write takes along.
struct CellBytes {
  unsigned char* start;
  unsigned size;
  unsigned bytes_before;
  unsigned bytes_in_all;
};

/// Turns `bytes.value` from the old value into the one to store. Returns whether it is written.
template <class ApplyMeaning>
ATOMVERIFY_INLINE bool compute_stored(Operation operation, unsigned size, CallBytes& bytes,
                                      ApplyMeaning apply_meaning) {
  if (is_user_defined(operation)) {
    apply_meaning(bytes);
    return true;
  }
  bool writes = operation != Operation::load;
  for (unsigned i = 0; i < size && is_cas(operation); ++i) {
    writes = writes && bytes.value[i] == bytes.a[i];
  }
  if (writes) {
    __builtin_memcpy(bytes.value, is_cas(operation) ? bytes.b : bytes.a, max_type_size);
  }
  return writes;
}

/// Makes the call as its control or the bystander does, and leaves the reply in `bytes`.
template <class ApplyMeaning>
ATOMVERIFY_INLINE void control_by_bytes(AtomverifyCall call, CellBytes cell, CallBytes& bytes,
                                        ApplyMeaning apply_meaning) {
  if (call.performer == atomverify_by_bystander) {
    write_bytes(cell.start, bytes.a, cell.size);
    return;
  }
  unsigned char old[max_type_size] = {};
  read_bytes(old, cell.start, cell.size);
  __builtin_memcpy(bytes.value, old, max_type_size);
  const bool writes =
      compute_stored(static_cast<Operation>(call.operation), cell.size, bytes, apply_meaning);
  unsigned char copy[2 * max_type_size] = {};
  if (call.performer == atomverify_by_wide_write) {
    read_bytes(copy, cell.start - cell.bytes_before, cell.bytes_in_all);
    for (unsigned i = 0; i < cell.size; ++i) {
      copy[cell.bytes_before + i] = bytes.value[i];
    }
    write_bytes(cell.start - cell.bytes_before, copy, cell.bytes_in_all);
  } else if (writes && call.performer == atomverify_by_two_steps) {
    write_bytes(cell.start, bytes.value, cell.size, true);
    ATOMVERIFY_PUBLISH();
    const auto wrong = static_cast<unsigned char>(~bytes.value[0]);
    for (int i = 0; i < ATOMVERIFY_LINGERING_READS && atomverify_read(cell.start, 1) == wrong;) {
      ++i;
    }
    read_bytes(copy, cell.start, cell.size);
    write_bytes(cell.start, copy, cell.size, true);
  } else if (writes) {
    write_bytes(cell.start, bytes.value, cell.size);
  }

  const auto form = static_cast<Form>(call.form);
  bytes.succeeded = writes && (form == Form::swapped || form == Form::swapped_and_seen);
  if (form == Form::nothing || form == Form::swapped) {
    __builtin_memset(bytes.value, 0, max_type_size);
  } else if (form != Form::new_value) {
    __builtin_memcpy(bytes.value, old, max_type_size);
  }
}

}  // namespace atomverify::detail
