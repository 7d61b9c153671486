#include "device/remote_meanings.hpp"

#include <cstring>

namespace atomverify {

void RemoteMeanings::attach(Entries& entries, Apply apply, Cost cost) {
  apply_ = std::move(apply);
  for (EntryIndex index = 0; Entry & entry : entries) {
    if (entry.custom) {
      entry.custom->cost = cost;
    }
    if (entry.custom && is_user_defined(entry.operation)) {
      // The orders of one line share the meaning of the first.
      if (!entry.further_order) {
        remotes_.push_back({this, index, entry.custom->size});
      }
      entry.custom->meaning.apply = answer;
      entry.custom->meaning.closure = &remotes_.back();
    }
    ++index;
  }
}

void RemoteMeanings::answer(const void* remote, CallBytes* call) {
  constexpr std::size_t most_known = 1 << 18;
  const auto [owner, entry, size] = *static_cast<const Remote*>(remote);
  std::string question = std::to_string(entry);
  for (const unsigned char* part : {call->a, call->b, call->value}) {
    question.append(1, ' ').append(reinterpret_cast<const char*>(part), size);
  }
  if (const auto found = owner->known_.find(question); found != owner->known_.end()) {
    std::memcpy(call->value, found->second.stored.data(), size);
    call->succeeded = found->second.defined;
    return;
  }
  owner->apply_(entry, *call);
  if (owner->known_.size() == most_known) {
    owner->known_.clear();
  }
  owner->known_[question] = {{reinterpret_cast<const char*>(call->value), size}, call->succeeded};
}

}  // namespace atomverify
