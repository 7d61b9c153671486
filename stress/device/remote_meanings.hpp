// On a GPU an adapter's meanings are device code, like its operations. The oracle calls them there,
// and remembers the answers, since it asks the same few questions again and again.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <unordered_map>

#include "model/entry.hpp"

namespace atomverify {

class RemoteMeanings {
 public:
  /// Applies the entry's meaning on the device.
  using Apply = std::function<void(EntryIndex entry, CallBytes& call)>;

  /// Gives the entries their meanings, which last as long as this object.
  void attach(Entries& entries, Apply apply, Cost cost);

 private:
  struct Remote {
    RemoteMeanings* owner;
    EntryIndex entry;
    std::size_t size;
  };
  struct Result {
    std::string stored;
    bool defined = false;
  };

  static void answer(const void* remote, CallBytes* call);

  Apply apply_;
  std::deque<Remote> remotes_;
  std::unordered_map<std::string, Result> known_;
};

}  // namespace atomverify
