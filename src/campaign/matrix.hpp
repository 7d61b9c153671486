// Which operations, and which types, may meet on one address.
#pragma once

#include "campaign/result.hpp"

namespace atomverify {

enum class CellState : std::uint8_t { held, broken, no_evidence, absent };

template <>
struct Naming<CellState> {
  static constexpr std::array names{"held", "broken", "no-evidence", "absent"};
};

struct GridCell {
  std::size_t pairs = 0;
  std::size_t held = 0;
  std::size_t broken = 0;
  /// Those that break it, or for which some of its pairs were left out.
  std::set<std::string> findings;
  /// The smallest of its own witnesses.
  const Witness* witness = nullptr;

  [[nodiscard]] CellState state() const;
};

/// Square and symmetric.
struct Grid {
  std::vector<Label> labels;
  std::vector<std::vector<GridCell>> cells;
};

/// It points into the result that it was made of.
struct Matrix {
  Promise promised;
  /// Of pairs on one type.
  Grid operations;
  /// Of pairs of one operation.
  Grid types;
  /// Each largest set of operations that all held with each other, as indices of their labels.
  std::vector<std::vector<std::size_t>> groups;
};

/// Of a run of all four cases whose evidence was itemised.
Matrix matrix_of(const Result& result);

}  // namespace atomverify
