// Runs a report's witnesses again.
#pragma once

#include "campaign/subject_run.hpp"

namespace atomverify {

/// Finds an entry again after the adapter's lines have moved.
struct EntryKey {
  std::string operation;
  std::string cxx_type;
  /// Which of the adapter's listings of this operation and type, from 0.
  int listing = 0;
};

EntryKey key_of(const Entries& entries, EntryIndex index);

struct SavedWitness {
  std::string id;
  /// Its steps' entries index `keys`.
  Witness witness;
  std::vector<EntryKey> keys;
};

struct SavedResult : Configuration {
  std::vector<SavedWitness> witnesses;
};

Result run_replay(const Request& request, const SavedResult& saved, const Observer& observer);

}  // namespace atomverify
