// A breadth-first search of a state space, which keeps the edges.
//
// A spin comes back to a state that is already known, so the graph is finite where the schedules
// are not. That makes a deadlock or livelock exact: it is a state from which no path ends, whatever
// the scheduler does.
#pragma once

#include "deadline.hpp"
#include "explore/ptx/state_space.hpp"

namespace atomverify::ptx {

class StateGraph {
 public:
  enum class End : std::uint8_t { exhausted, stopped, too_large, out_of_time };

  struct Edge {
    Choice choice;
    Id to = 0;
    /// Its part of the space's moves.
    std::uint32_t first_move = 0;
    std::uint32_t end_move = 0;
  };

  static Edge take(StateSpace& space, Id id, Choice choice);

  explicit StateGraph(StateSpace& space) : space_(space) {}

  /// `visit` is shown each state that is not running, and returns whether to stop.
  End expand(Deadline deadline, Effort effort, const std::function<bool(Id)>& visit);

  /// For each state, whether no path from it ends. One that is not expanded yet may.
  [[nodiscard]] std::vector<bool> stuck_states() const;

  struct Path {
    std::vector<Choice> choices;
    Id end = 0;
  };

  /// The `cheapest_path` from the first state.
  [[nodiscard]] Path path_to(const std::vector<bool>& goals) const;

  /// Lets each thread of a stuck state run on until it has finished, waits or repeats itself.
  void run_into_wait(Path& path, int threads) const;

  [[nodiscard]] std::span<const Edge> edges_of(Id id) const;

 private:
  StateSpace& space_;
  std::vector<Edge> edges_;
  /// For each expanded state, where its edges end.
  std::vector<std::size_t> edge_ends_;
  /// For each expanded state, whether it ends a path, or lacks a choice that might.
  std::vector<bool> may_end_;
};

/// In any graph of so many nodes: from node 0 to the nearest of the goals, by switches and then by
/// length. There must be one.
std::vector<StateGraph::Edge> cheapest_path(
    std::size_t nodes, const std::function<std::vector<StateGraph::Edge>(Id)>& edges_of,
    const std::vector<bool>& goals);

}  // namespace atomverify::ptx
