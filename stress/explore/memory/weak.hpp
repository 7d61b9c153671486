// Which older write a read may take. The model may miss outcomes that C++20 allows, and never shows
// one that it forbids.
//
// A run has one stale read at most. Every other access takes the newest write, which the machine's
// own memory holds. So the model only follows a sequentially consistent run and says where that one
// read may be; after it, there is nothing left to follow.
//
// 1. Writes that change memory go to a log. A view is a set of them. Plain accesses are relaxed.
// 2. A thread has three views: `now`, `pending` (what an acquire fence would add) and `fenced`
//    (`now` at its last release fence). An access adds the writes that it overlaps to `now`.
// 3. A write leaves a message: `now` if it releases, else `fenced`. An update, and any write that
//    keeps the value, also passes on the message that was there. A store passes on what its `now`
//    holds of that, as before C++20: clang makes a store of an exchange whose result is unused.
//    A read adds the message to `now` if it acquires, else to `pending`.
// 4. A message gets from one block to another only if the release and the acquire both have a wider
//    scope than the block.
// 5. An event's past is all that comes before it by program order and by conflicts on memory.
// 6. A view of its own does seq_cst. Such an access reads no older than it, and adds to it what it
//    touched; such a fence merges with it both ways. It holds what the events of the past added.
// 7. What we cannot see orders everything: no write in the past of such an event is missed by a
//    read that has the event in its own past.
// 8. A read may miss a write that none of these rules has shown it, and all later ones. It gets the
//    bytes as they were before that write. Updates, and a CAS that fails, take the newest.
// 9. That is offered only if the write is in the read's past. If not, the read could as well have
//    come first, and another schedule has it so. Code with enough order thus gets no more
//    schedules.
//
// No rule depends on the order of accesses that commute, so sleep sets lose nothing. A write
// that keeps the value does not commute with a read if it releases, or once anything has fenced.
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <vector>

#include "atomverify/device/abi.hpp"
#include "explore/memory/location.hpp"

namespace atomverify {

struct Ordering {
  MemoryOrder order = MemoryOrder::relaxed;
  Scope scope = Scope::system;
};

/// A value: it can be copied, compared and hashed. Threads are numbered below `max_threads`.
class WeakMemory {
 public:
  /// For each thread, a number below `max_threads` that those of one block share.
  using Blocks = std::array<std::uint8_t, max_threads>;
  using Values = boost::container::small_vector<Bits, 4>;

  explicit WeakMemory(Blocks blocks = {}) : blocks_(blocks) {}

  /// What a read could get other than `newest`, each value once and the least stale first.
  [[nodiscard]] Values stale_values(int thread, Location location, Ordering ordering,
                                    Bits newest) const;

  /// It takes the newest write. A CAS that fails is one, with its order on failure.
  void read(int thread, Location location, Ordering ordering);
  /// Of more than 16 bytes, `before` and `after` mean nothing, and no read misses the write.
  void store(int thread, Location location, Ordering ordering, Bits before, Bits after);
  void update(int thread, Location location, Ordering ordering, Bits before, Bits after);
  void fence(int thread, Ordering ordering);
  void order_everything(int thread);

  /// Starts afresh: no write so far can be missed.
  void clear();

  /// For a machine that compares states: drops what can matter to none of the threads that have
  /// yet to finish, one bit each, and sorts the rest.
  void normalise(unsigned unfinished);

  bool operator==(const WeakMemory&) const = default;
  friend std::size_t hash_value(const WeakMemory& memory);

 private:
  /// A bit for each write in the log. Each thread has a share of them.
  using View = std::uint64_t;

  /// Views that were released, by how far they reach.
  struct Message {
    View device = 0;
    std::array<View, max_threads> blocks{};

    void operator|=(const Message& other);
    bool operator==(const Message&) const = default;
  };

  struct Past {
    View writes = 0;
    /// By rule 7.
    View settled = 0;
    Message seq_cst;

    void operator|=(const Past& other);
    bool operator==(const Past&) const = default;
  };

  /// A view for the thread's own block, and one for the others.
  struct ByDistance {
    View near = 0;
    View far = 0;

    bool operator==(const ByDistance&) const = default;
  };

  struct Thread {
    View now = 0;
    ByDistance pending;
    ByDistance fenced;
    Past past;

    bool operator==(const Thread&) const = default;
  };

  /// What the accesses to one location have left there.
  struct Object {
    Location location;
    Message message;
    /// What a read, and what a write, would get into its past.
    Past of_writes;
    Past of_accesses;

    bool operator==(const Object&) const = default;
  };

  struct Write {
    Location location;
    View bit = 0;
    Bits before = 0;
    Bits after = 0;

    bool operator==(const Write&) const = default;
  };

  /// An idle store keeps the value.
  enum class Kind : std::uint8_t { read, store, idle_store, update };

  void access(int thread, Location location, Ordering ordering, Kind kind);
  void log(int thread, Location location, Bits before, Bits after);
  void forget(View writes);
  [[nodiscard]] View writes_to(Location location) const;
  [[nodiscard]] View received(const Message& message, int thread, Scope scope) const;
  void send(Message& message, int thread, Scope scope, View view) const;
  template <class Self, class Visit>
  static void for_each_view(Self& self, Visit visit);

  Blocks blocks_;
  std::array<Thread, max_threads> threads_{};
  std::vector<Object> objects_;
  /// Those that overlap are in the order in which they happened.
  std::vector<Write> log_;
};

}  // namespace atomverify
