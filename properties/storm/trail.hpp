// Each call that tells what it found is an edge, from the value it saw to the value it left. A
// serial order exists only if the edges form one trail from the initial to the final value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "storm/storm_proof.hpp"

namespace atomverify {

struct TrailBreak {
  Anomaly anomaly;
  std::uint64_t value = 0;
  /// How many calls replaced `value`, and how often it came to be there.
  std::uint64_t taken = 0;
  std::uint64_t given = 0;
  /// A few calls that show the anomaly.
  std::vector<std::uint32_t> calls;
};

#pragma pack(push, 4)
struct EdgeEnd {
  std::uint64_t value;
  std::uint32_t call;
};
#pragma pack(pop)

class Trail {
 public:
  /// Of a storm with so many calls, not all of which need be edges.
  explicit Trail(std::size_t calls);

  /// In the order of the calls.
  void add(std::uint32_t call, std::uint64_t from, std::uint64_t to) {
    starts_.push_back({from, call});
    stops_.push_back({to, call});
  }

  /// If no value comes twice the trail is unique, and each thread's program order is checked too.
  /// Costs two radix sorts, and 40 bytes for each call.
  std::optional<TrailBreak> find_break(std::uint64_t initial, std::uint64_t final,
                                       std::size_t calls_per_thread) &&;

 private:
  /// A call's edge, by the numbers of its values.
  struct Link {
    std::uint32_t from;
    std::uint32_t to;
  };

  [[nodiscard]] std::optional<TrailBreak> find_imbalance() const;
  void number_values();
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> unique_places() const;
  [[nodiscard]] std::optional<TrailBreak> check_order(const std::vector<std::uint32_t>& places,
                                                      std::size_t calls_per_thread) const;
  [[nodiscard]] std::optional<TrailBreak> check_connected() const;
  [[nodiscard]] TrailBreak break_at(Anomaly anomaly, std::uint64_t value) const;

  /// An edge from the final to the initial value makes the trail a circuit. This is its call.
  std::uint32_t closing_;
  std::vector<EdgeEnd> starts_;
  std::vector<EdgeEnd> stops_;
  std::vector<Link> links_;
};

}  // namespace atomverify
