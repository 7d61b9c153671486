// What one call does to the subject's own memory, on any machine.
#pragma once

#include <boost/container_hash/hash.hpp>
#include <map>

#include "explore/explorer.hpp"
#include "explore/memory/location.hpp"

namespace atomverify {

struct Change {
  Location location;
  Bits before = 0;
  Bits after = 0;
};

/// For each word, what the first write found and the last left.
class ChangedWords {
 public:
  void add(const Change& change) {
    words_.try_emplace(change.location.address, change).first->second.after = change.after;
  }

  /// Those that were not put back.
  [[nodiscard]] std::vector<Change> lasting() const {
    std::vector<Change> changes;
    for (const auto& each : words_) {
      if (each.second.before != each.second.after) {
        changes.push_back(each.second);
      }
    }
    return changes;
  }

  /// All but `sets_up`, from an entry's second and third call.
  friend Habits habits_from(const ChangedWords& second, const ChangedWords& third) {
    Habits habits{.counts = !third.lasting().empty()};
    for (const auto& each : second.words_) {
      // Not the slots of a queue, of which each call takes the next.
      if (third.words_.contains(each.first)) {
        boost::hash_combine(habits.memory, each.first);
      }
    }
    return habits;
  }

 private:
  std::map<std::uintptr_t, Change> words_;
};

}  // namespace atomverify
