// Where in a grid a scenario's threads sit, and which calls each lane makes.
#pragma once

#include "explore/ptx/tracer.hpp"
#include "model/frame.hpp"

namespace atomverify::ptx {

/// Every scenario runs in this grid. Its other threads are alive, and wait somewhere else.
inline constexpr Grid scenario_grid{
    {max_threads, 1, 1}, {max_threads * warp_size, 1, 1}, max_dynamic_shared};

/// How many choices of address, block, warp and lanes there are for each layout.
inline constexpr int variants = 4;

/// A loaded adapter.
struct Subject {
  const Program& program;
  /// `atomverify_call`, of gpu/interpreted_module.hpp.
  const Function& call;
  const Entries& entries;
  /// The generic address of the scenario's block, for each variant.
  std::array<Word, variants> addresses{};
  /// Whether all threads must be in one thread block.
  bool one_block = false;
  MemoryModel model = MemoryModel::sc;
  /// The interpreter's observer, if it has one.
  Tracer* tracer = nullptr;
  /// `atomverify_call_by_bytes`, and in place of `addresses` those of a coded type's frame.
  const Function* call_by_bytes = nullptr;
  std::array<Word, variants> frames{};
  /// Whole pages, for a scenario that asks for a site.
  Allocation arena;

  [[nodiscard]] Word address_for(const Scenario& scenario, int variant) const {
    return (is_coded(scenario) ? frames : addresses).at(static_cast<std::size_t>(variant));
  }
};

enum class Layout : std::uint8_t {
  blocks,
  warps,
  two_in_a_warp,  ///< And the others as far away as they may be.
  one_warp,
};

enum class Freedom : std::uint8_t {
  /// Atomics are never split, and `activemask` waits for the lanes that are behind. Cards tend to
  /// behave so, though nothing makes them.
  usual,
  all,
};

/// All that a run depends on besides its choices. It is kept in `RunSetup::place`.
struct Placement {
  Layout layout{};
  int variant = 0;
  Freedom freedom = Freedom::all;

  [[nodiscard]] std::uint8_t place() const {
    return static_cast<std::uint8_t>(variant | static_cast<int>(layout) << 2 |
                                     static_cast<int>(freedom) << 4);
  }
  static Placement of(int place) {
    return {static_cast<Layout>(place >> 2 & 3), place & 3, static_cast<Freedom>(place >> 4 & 1)};
  }
};

/// Those that the scenario can have, the widest first.
std::vector<Layout> layouts_for(const Subject& subject, const Scenario& scenario);

/// A caller that also reads and writes the cell must be alone in its warp, and know the type.
bool fits_call_sites(const Entries& entries, const Step& step);

struct LaneCall {
  /// The index of the scenario's step that it is, or accompanies.
  std::size_t step = 0;
  Operands operands;
  /// It starts only when all lanes of the warp do.
  bool whole_warp = false;
  bool judged = true;
};

struct Lane {
  unsigned block = 0;
  unsigned index = 0;
  std::vector<LaneCall> calls;
};

/// One for each of the scenario's threads, in order, and then their companions (whole_warp.hpp).
std::vector<Lane> lanes_for(const Subject& subject, const Scenario& scenario, Placement placement);

}  // namespace atomverify::ptx
