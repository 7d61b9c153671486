#include "explore/ptx/stale_reads.hpp"

namespace atomverify::ptx {
namespace {

/// With its place in the table.
constexpr std::size_t bytes_per_watch = 48;

struct LocationUse {
  Location location;
  /// A bit for each thread.
  unsigned loaders = 0;
  unsigned changers = 0;
};

std::vector<LocationUse> uses_in(const std::vector<Move>& moves, const std::optional<Move>& load) {
  std::vector<LocationUse> uses;
  if (load) {
    uses.push_back({load->location, 1U << load->thread});
  }
  for (const Move& move : moves) {
    if (move.kind == MoveKind::load || move.kind == MoveKind::store ||
        move.kind == MoveKind::update) {
      const auto known = std::ranges::find(uses, move.location, &LocationUse::location);
      LocationUse& use =
          known == uses.end() ? uses.emplace_back(LocationUse{move.location}) : *known;
      use.loaders |= move.kind == MoveKind::load ? 1U << move.thread : 0;
      use.changers |= move.replaced ? 1U << move.thread : 0;
    }
  }
  return uses;
}

}  // namespace

StaleReads::StaleReads(StateSpace& space, ModelStates& model, const std::optional<Move>& next)
    : space_(space),
      model_(model),
      idle_(model.idle(space.blocks())),
      consistent_states_(space.size()) {
  const std::vector<LocationUse> uses = uses_in(space_.moves(), next);
  // Coherence alone makes the accesses to a single location sequentially consistent.
  if (uses.size() < 2) {
    return;
  }
  for (const LocationUse& use : uses) {
    bounds_.insert(bounds_.end(), {use.location.address, use.location.address + use.location.size});
  }
  std::ranges::sort(bounds_);
  bounds_.erase(std::unique(bounds_.begin(), bounds_.end()), bounds_.end());
  for (const LocationUse& use : uses) {
    if (use.loaders != 0 && std::ranges::any_of(uses, [&](const LocationUse& other) {
          return other.changers != 0 && other.location.overlaps(use.location) &&
                 !std::has_single_bit(use.loaders | other.changers);
        })) {
      loaded_.push_back({use.location, renumbered(use.location)});
      threads_ = std::max<unsigned>(threads_, std::bit_width(use.loaders));
    }
  }
  if (loaded_.empty()) {
    return;
  }
  choice_ends_.resize(consistent_states_);
  for (Move move : space_.moves()) {
    move.location = renumbered(move.location);
    move_numbers_.push_back(model_.number_of(move));
  }
}

/// Locations overlap afterwards exactly if they did before.
Location StaleReads::renumbered(Location location) const {
  const auto rank = [&](Word bound) {
    return static_cast<std::uint32_t>(std::ranges::lower_bound(bounds_, bound) - bounds_.begin());
  };
  const std::uint32_t first = rank(location.address);
  return {first, rank(location.address + location.size) - first};
}

Id StaleReads::number_of(const Watch& watch) {
  Hasher hasher;
  hasher.add(Word{watch.state} << 32 | watch.model);
  hasher.add(Word{watch.location} << 32 | watch.memory);
  return watches_.intern(watch, hasher);
}

Id StaleReads::end_of_choice(Id state) {
  std::optional<Id>& known = choice_ends_[state];
  if (!known) {
    known = model_.number_of(
        {MoveKind::end_of_choice, static_cast<std::uint8_t>(space_.unfinished(state))});
  }
  return *known;
}

std::optional<StaleReads::Watch> StaleReads::start(const StateGraph::Edge& edge, Id location) {
  Loaded& loaded = loaded_[location];
  for (std::uint32_t index = edge.end_move; index-- > edge.first_move;) {
    const Move& move = space_.moves()[index];
    if (move.replaced && move.location.overlaps(loaded.location)) {
      const Id memory =
          loaded.memories.try_emplace(space_.read(*move.replaced, loaded.location), *move.replaced)
              .first->second;
      const Id watched = model_.number_of(
          {.kind = MoveKind::watched_write, .thread = move.thread, .location = loaded.renumbered});
      return follow({.model = model_.after(idle_, watched), .location = location, .memory = memory},
                    {edge.choice, edge.to, index, edge.end_move});
    }
  }
  return std::nullopt;
}

std::optional<StaleReads::Watch> StaleReads::follow(Watch watch, const StateGraph::Edge& edge) {
  for (std::uint32_t index = edge.first_move; index < edge.end_move; ++index) {
    watch.model = model_.after(watch.model, move_numbers_[index]);
  }
  watch.model = model_.after(watch.model, end_of_choice(edge.to));
  watch.state = edge.to;
  return watch.model == idle_ ? std::nullopt : std::optional(watch);
}

std::optional<Id> StaleReads::read_stale(const Watch& watch, unsigned thread) {
  const Loaded& loaded = loaded_[watch.location];
  if (!model_.may_miss(watch.model, thread, loaded.renumbered) ||
      space_.next_load(watch.state, thread) != loaded.location) {
    return std::nullopt;
  }
  return space_.after_stale_read(watch.state, thread, watch.memory);
}

StateGraph::End StaleReads::add_to(const StateGraph& graph, Deadline deadline, Effort effort) {
  const auto keep = [&](const std::optional<Watch>& watch) {
    if (watch) {
      number_of(*watch);
    }
  };
  for (Id location = 0; location < loaded_.size(); ++location) {
    for (Id state = 0; state < consistent_states_; ++state) {
      for (const StateGraph::Edge& edge : graph.edges_of(state)) {
        keep(start(edge, location));
      }
    }
  }
  for (Id id = 0; id < watches_.size(); ++id) {
    if (id % 256 == 255) {
      if (space_.is_too_large(effort, bytes_per_watch * watches_.size() + model_.bytes())) {
        return StateGraph::End::too_large;
      }
      if (deadline.passed()) {
        return StateGraph::End::out_of_time;
      }
    }
    const Watch& watch = watches_[id];
    for (const StateGraph::Edge& edge : graph.edges_of(watch.state)) {
      keep(follow(watch, edge));
    }
    for (unsigned thread = 0; thread < threads_; ++thread) {
      const std::optional<Id> to = read_stale(watch, thread);
      taken_ += to ? 1 : 0;
      if (to && *to >= consistent_states_) {
        stale_reads_.emplace(
            id,
            StateGraph::Edge{{static_cast<std::uint16_t>(thread), ChoiceKind::stale_read}, *to});
      }
    }
  }
  return StateGraph::End::exhausted;
}

/// The nodes are the states, and after them the watches.
StateGraph::Path StaleReads::path_to(const StateGraph& graph, const std::vector<bool>& goals) {
  const Id states = space_.size();
  const Id watches = watches_.size();
  const auto edges_of = [&](Id node) {
    std::vector<StateGraph::Edge> edges;
    const auto add = [&](Choice choice, const std::optional<Watch>& watch) {
      // A search that was cut short has not met them all.
      if (const Id id = watch ? number_of(*watch) : watches; id < watches) {
        edges.push_back({choice, states + id});
      }
    };
    if (node >= states) {
      const Watch& watch = watches_[node - states];
      for (const StateGraph::Edge& edge : graph.edges_of(watch.state)) {
        add(edge.choice, follow(watch, edge));
      }
      for (auto [read, end] = stale_reads_.equal_range(node - states); read != end; ++read) {
        edges.push_back(read->second);
      }
      return edges;
    }
    for (const StateGraph::Edge& edge : graph.edges_of(node)) {
      edges.push_back(edge);
      for (Id location = 0; node < consistent_states_ && location < loaded_.size(); ++location) {
        add(edge.choice, start(edge, location));
      }
    }
    return edges;
  };
  StateGraph::Path path;
  std::uint32_t watched_choices = 0;
  for (StateGraph::Edge edge : cheapest_path(std::size_t{states} + watches, edges_of, goals)) {
    if (edge.choice.kind == ChoiceKind::stale_read) {
      edge.choice.which = watched_choices;
    }
    watched_choices += edge.to >= states ? 1 : 0;
    path.choices.push_back(edge.choice);
    path.end = edge.to;
  }
  return path;
}

std::optional<Id> StaleReads::after(StateSpace& space, ModelStates& model,
                                    std::span<const StateGraph::Edge> path, Choice stale_read) {
  if (stale_read.which == 0 || stale_read.which > path.size() ||
      stale_read.who >= space.lane_states().lanes().size()) {
    return std::nullopt;
  }
  const std::optional<Location> location = space.next_load(path.back().to, stale_read.who);
  if (!location) {
    return std::nullopt;
  }
  StaleReads reads(
      space, model,
      Move{.thread = static_cast<std::uint8_t>(stale_read.who), .location = *location});
  // The load that is yet to come is listed first.
  if (reads.loaded_.empty() || reads.loaded_.front().location != *location) {
    return std::nullopt;
  }
  path = path.last(stale_read.which);
  std::optional<Watch> watch = reads.start(path.front(), 0);
  for (const StateGraph::Edge& edge : path.subspan(1)) {
    watch = watch ? reads.follow(*watch, edge) : std::nullopt;
  }
  return watch ? reads.read_stale(*watch, stale_read.who) : std::nullopt;
}

std::optional<Id> follow_schedule(StateSpace& space, ModelStates& model,
                                  std::span<const Choice> choices) {
  std::vector<StateGraph::Edge> path;
  std::vector<Choice> offered;
  std::optional<Id> id = 0;
  for (const Choice choice : choices) {
    if (!id || space.status(*id) != Status::running) {
      return std::nullopt;
    }
    space.choices(*id, offered);
    if (choice.kind == ChoiceKind::stale_read) {
      id = StaleReads::after(space, model, path, choice);
    } else if (std::ranges::count(offered, choice) == 0) {
      return std::nullopt;
    } else {
      id = path.emplace_back(StateGraph::take(space, *id, choice)).to;
    }
  }
  return id;
}

}  // namespace atomverify::ptx
