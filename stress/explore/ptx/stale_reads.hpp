// Adds to a finished graph the states in which one load has missed a write.
//
// What a load may miss depends on the path that led to its state. Keeping the model in the states
// would multiply them, so it follows the edges afterwards instead, and interprets nothing. A watch
// starts at each write that changes what another thread loads somewhere. It runs along all paths,
// until no thread can miss that write any more.
//
// After the stale read the run is sequentially consistent again, so it goes on in an ordinary
// state. In correct code that is nearly always one that the graph already has.
#pragma once

#include <map>

#include "explore/ptx/state_graph.hpp"

namespace atomverify::ptx {

class StaleReads {
 public:
  StaleReads(StateSpace& space, ModelStates& model) : StaleReads(space, model, std::nullopt) {}

  /// The graph must be exhausted. The new states are left for it to expand.
  StateGraph::End add_to(const StateGraph& graph, Deadline deadline, Effort effort);

  /// How many `add_to` has taken, to new states or to known ones.
  [[nodiscard]] std::uint64_t taken() const { return taken_; }

  /// The goals are among the new states. The `which` of the stale read says how many choices
  /// earlier the write was made that it misses.
  StateGraph::Path path_to(const StateGraph& graph, const std::vector<bool>& goals);

  /// Where such a choice leads at the end of this path from the first state, if the model allows
  /// it.
  static std::optional<Id> after(StateSpace& space, ModelStates& model,
                                 std::span<const StateGraph::Edge> path, Choice stale_read);

 private:
  struct Watch {
    Id state = 0;
    Id model = 0;
    /// Its index in `loaded_`.
    Id location = 0;
    /// The memory that the write found, or an earlier one with the same bytes there.
    Id memory = 0;

    bool operator==(const Watch&) const = default;
  };

  /// What one thread loads and another changes.
  struct Loaded {
    Location location;
    Location renumbered;
    /// For each value, the first memory that was seen to hold it.
    std::map<Bits, Id> memories;
  };

  /// Looks through the space's moves, and a load that is yet to come.
  StaleReads(StateSpace& space, ModelStates& model, const std::optional<Move>& next);

  [[nodiscard]] Location renumbered(Location location) const;
  Id number_of(const Watch& watch);
  Id end_of_choice(Id state);

  /// Of the edge's last write that may change the location.
  std::optional<Watch> start(const StateGraph::Edge& edge, Id location);
  std::optional<Watch> follow(Watch watch, const StateGraph::Edge& edge);
  std::optional<Id> read_stale(const Watch& watch, unsigned thread);

  StateSpace& space_;
  ModelStates& model_;
  Id idle_;
  /// The states below it need no stale read.
  Id consistent_states_;
  unsigned threads_ = 0;
  /// Where the locations start and end, in ascending order.
  std::vector<Word> bounds_;
  std::vector<Loaded> loaded_;
  /// The model's number for each of the space's moves, and for the end of a choice in each state.
  std::vector<Id> move_numbers_;
  std::vector<std::optional<Id>> choice_ends_;
  Interner<Watch> watches_;
  std::uint64_t taken_ = 0;
  /// From watches to new states.
  std::multimap<Id, StateGraph::Edge> stale_reads_;
};

/// Where a known schedule leads from the first state, if it can be followed.
std::optional<Id> follow_schedule(StateSpace& space, ModelStates& model,
                                  std::span<const Choice> choices);

}  // namespace atomverify::ptx
