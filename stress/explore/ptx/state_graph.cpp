#include "explore/ptx/state_graph.hpp"

#include <queue>
#include <set>

namespace atomverify::ptx {

StateGraph::End StateGraph::expand(Deadline deadline, Effort effort,
                                   const std::function<bool(Id)>& visit) {
  std::vector<Choice> choices;
  for (auto id = static_cast<Id>(edge_ends_.size()); id < space_.size(); ++id) {
    if (space_.is_too_large(effort)) {
      return End::too_large;
    }
    if (id % 16 == 15 && deadline.passed()) {
      return End::out_of_time;
    }
    const bool running = space_.status(id) == Status::running;
    choices.clear();
    may_end_.push_back(!running || !space_.choices(id, choices));
    for (const Choice choice : choices) {
      edges_.push_back({choice, space_.after(id, choice)});
    }
    edge_ends_.push_back(edges_.size());
    if (!running && visit(id)) {
      return End::stopped;
    }
  }
  return End::exhausted;
}

std::span<const StateGraph::Edge> StateGraph::edges_of(Id id) const {
  if (id >= edge_ends_.size()) {
    return {};
  }
  return std::span(edges_).first(edge_ends_[id]).subspan(id == 0 ? 0 : edge_ends_[id - 1]);
}

std::vector<bool> StateGraph::stuck_states() const {
  std::vector<bool> stuck = may_end_;
  stuck.flip();
  stuck.resize(space_.size(), false);
  // Most edges lead to higher numbers, so a pass downwards settles nearly all.
  for (bool changed = true; changed;) {
    changed = false;
    for (auto id = static_cast<Id>(may_end_.size()); id-- > 0;) {
      if (stuck[id] &&
          std::ranges::any_of(edges_of(id), [&](const Edge& edge) { return !stuck[edge.to]; })) {
        stuck[id] = false;
        changed = true;
      }
    }
  }
  return stuck;
}

/// Dijkstra's search, over pairs of a state and the thread that moved last.
StateGraph::Path StateGraph::path_to(const std::vector<bool>& goals) const {
  constexpr Word switch_cost = Word{1} << 32;
  struct Arrival {
    Word cost = UINT64_MAX;
    std::size_t from = 0;
    const Edge* edge = nullptr;
  };
  std::vector<Arrival> arrivals(std::size_t{space_.size()} * max_threads);
  using Pending = std::pair<Word, std::size_t>;
  std::priority_queue<Pending, std::vector<Pending>, std::greater<>> pending;
  for (std::size_t thread = 0; thread < max_threads; ++thread) {
    arrivals[thread].cost = 0;
    pending.emplace(0, thread);
  }
  while (!goals[pending.top().second / max_threads]) {
    const auto [cost, node] = pending.top();
    pending.pop();
    for (const Edge& edge : edges_of(static_cast<Id>(node / max_threads))) {
      const std::size_t next = std::size_t{edge.to} * max_threads + edge.choice.who;
      const Word total = cost + 1 + (edge.choice.who == node % max_threads ? 0 : switch_cost);
      if (total < arrivals[next].cost) {
        arrivals[next] = {total, node, &edge};
        pending.emplace(total, next);
      }
    }
  }
  Path path{.end = static_cast<Id>(pending.top().second / max_threads)};
  for (std::size_t node = pending.top().second; arrivals[node].edge != nullptr;
       node = arrivals[node].from) {
    path.choices.push_back(arrivals[node].edge->choice);
  }
  std::ranges::reverse(path.choices);
  return path;
}

void StateGraph::run_into_wait(Path& path, int threads) const {
  std::set<Id> seen{path.end};
  const int last = path.choices.empty() ? 0 : path.choices.back().who;
  // One thread's moves may free another, which must not be shown as waiting.
  for (int turn = last, idle = 0; idle < threads && path.choices.size() < max_choices;) {
    const std::span<const Edge> edges = edges_of(path.end);
    const auto edge = std::ranges::find_if(
        edges, [&](const Edge& each) { return each.choice.who == turn % threads; });
    if (edge != edges.end() && seen.insert(edge->to).second) {
      path.choices.push_back(edge->choice);
      path.end = edge->to;
      idle = 0;
    } else {
      ++turn;
      ++idle;
    }
  }
}

}  // namespace atomverify::ptx
