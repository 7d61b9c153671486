// Tells the memory model what a run of native code does, and makes a read stale.
//
// The subject reads memory itself, so the old value is put there until the thread's next access.
// A plain access of a struct counts as one for each 16 bytes, of which one may be stale.
#pragma once

#include <optional>
#include <vector>

#include "explore/memory/weak.hpp"
#include "explore/native/access.hpp"

namespace atomverify {

class StaleReads {
 public:
  /// Of the values that one read could get, the least stale so many are tried.
  static constexpr std::size_t most_values = 4;

  void start_run(MemoryModel model);

  /// How many values the access could read in place of the newest.
  [[nodiscard]] std::size_t on_offer(int thread, const Access& access) {
    return following_ && only_reads(access.action) && may_miss_a_write(thread, access.location)
               ? offer_for(thread, access).values.size()
               : 0;
  }

  /// What it would find in place of the newest, unless that is a part of a struct.
  [[nodiscard]] std::optional<Bits> offered(int thread, const Access& access, std::size_t which) {
    const Offer offer = offer_for(thread, access);
    return offer.piece == access.location ? std::optional(offer.values.at(which)) : std::nullopt;
  }

  /// The access is about to happen, and to find `before`.
  void begin(int thread, const Access& access, Bits before, bool fails_spuriously);
  /// The same, but it is to find one of those on offer. No later read of the run is stale.
  void inject(int thread, const Access& access, std::size_t which);
  /// The access that began has happened, if any.
  void end() {
    if (open_writes_ > 0 || injected_) {
      finish();
    }
  }

  void fence(int thread, MemoryOrder order);
  void compiler_barrier(int thread);
  /// Code ran that may have read, written and ordered anything.
  void unseen_code();

  /// Whether the access can make a difference to reads, even if it keeps the value.
  [[nodiscard]] bool passes_on_order(const Access& access) const;

  /// Whether unseen code may have met the old value in memory, so that the run shows nothing.
  [[nodiscard]] bool is_spoilt() const { return spoilt_; }
  /// Whether any run so far had something that `native` and `c++` take differently.
  [[nodiscard]] bool models_differ() const { return models_differ_; }

 private:
  struct Deed {
    enum class Kind : std::uint8_t { read, store, update, fence };

    Kind kind{};
    MemoryOrder order{};
    /// Whether the model is to order everything on each side of it.
    bool orders_everything = false;
    int thread = 0;
    Location location;
    Bits before = 0;
    Bits after = 0;
  };

  struct Offer {
    Location piece;
    WeakMemory::Values values;
  };

  struct Injected {
    Location location;
    Bits stale = 0;
    Bits newest = 0;
  };

  [[nodiscard]] bool may_miss_a_write(int thread, Location location) const;
  Offer offer_for(int thread, const Access& access);
  void catch_up();
  void finish();
  void close_writes();
  [[nodiscard]] bool orders_everything(const Access& access) const;

  MemoryModel model_ = MemoryModel::sc;
  /// Whether a stale read may still come.
  bool following_ = false;
  /// Most runs never need the model, so it is told of them only when a read might be stale.
  std::vector<Deed> deeds_;
  std::size_t told_ = 0;
  WeakMemory memory_;
  /// So many of the last deeds have yet to get their `after`.
  std::size_t open_writes_ = 0;
  /// Whether a fence, a barrier or a seq_cst access has been among them.
  bool has_fenced_ = false;
  std::optional<Injected> injected_;
  bool spoilt_ = false;
  bool models_differ_ = false;
};

}  // namespace atomverify
