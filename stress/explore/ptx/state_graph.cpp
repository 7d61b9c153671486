#include "explore/ptx/state_graph.hpp"

#include <queue>
#include <set>

namespace atomverify::ptx {

StateGraph::Edge StateGraph::take(StateSpace& space, Id id, Choice choice) {
  const auto first_move = static_cast<std::uint32_t>(space.moves().size());
  const Id to = space.after(id, choice);
  return {choice, to, first_move, static_cast<std::uint32_t>(space.moves().size())};
}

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
      edges_.push_back(take(space_, id, choice));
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

/// Dijkstra's search, over pairs of a node and the thread that moved last.
std::vector<StateGraph::Edge> cheapest_path(
    std::size_t nodes, const std::function<std::vector<StateGraph::Edge>(Id)>& edges_of,
    const std::vector<bool>& goals) {
  constexpr Word switch_cost = Word{1} << 32;
  struct Arrival {
    Word cost = UINT64_MAX;
    std::size_t from = 0;
    Choice choice;
  };
  std::vector<Arrival> arrivals(nodes * max_threads);
  using Pending = std::pair<Word, std::size_t>;
  std::priority_queue<Pending, std::vector<Pending>, std::greater<>> pending;
  for (std::size_t thread = 0; thread < max_threads; ++thread) {
    arrivals[thread].cost = 0;
    pending.emplace(0, thread);
  }
  const auto id_of = [](std::size_t pair) { return static_cast<Id>(pair / max_threads); };
  const auto is_goal = [&](Id id) { return id < goals.size() && goals[id]; };
  while (!is_goal(id_of(pending.top().second))) {
    const auto [cost, pair] = pending.top();
    pending.pop();
    for (const StateGraph::Edge& edge : edges_of(id_of(pair))) {
      const std::size_t next = std::size_t{edge.to} * max_threads + edge.choice.who;
      const Word total = cost + 1 + (edge.choice.who == pair % max_threads ? 0 : switch_cost);
      if (total < arrivals[next].cost) {
        arrivals[next] = {total, pair, edge.choice};
        pending.emplace(total, next);
      }
    }
  }
  std::vector<StateGraph::Edge> path;
  for (std::size_t pair = pending.top().second; arrivals[pair].cost != 0;
       pair = arrivals[pair].from) {
    path.push_back({arrivals[pair].choice, id_of(pair)});
  }
  std::ranges::reverse(path);
  return path;
}

StateGraph::Path StateGraph::path_to(const std::vector<bool>& goals) const {
  const auto listed = [&](Id id) { return std::vector(edges_of(id).begin(), edges_of(id).end()); };
  Path path;
  for (const Edge& edge : cheapest_path(space_.size(), listed, goals)) {
    path.choices.push_back(edge.choice);
    path.end = edge.to;
  }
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
