#include "explore/search.hpp"

#include "explore/sampling.hpp"

namespace atomverify {
namespace {

/// Two threads that keep making way for each other have schedules of any length.
constexpr std::size_t max_depth = 512;

class DepthFirst : public Scheduler {
 public:
  DepthFirst(const Machine& machine, const SearchLimits& limits)
      : machine_(&machine), limits_(limits) {}

  Choice choose(std::span<const Choice> so_far, std::span<const Option> options) override {
    const std::size_t depth = so_far.size();
    if (branching_ && depth == path_.size()) {
      extend(so_far, options);
    }
    if (branching_ && !follows_path(path_[depth], options)) {
      diverged_ = true;
      branching_ = false;
    }
    if (!branching_) {
      const Choice plain = Scheduler::choose(so_far, options);
      return plain.kind == ChoiceKind::access ? plain
                                              : Scheduler::choose(so_far, useful(so_far, options));
    }
    if (depth + 1 == path_.size()) {
      descend(path_.back());
    }
    return path_[depth].choice;
  }

  /// Moves on to the next schedule, if there is one.
  bool backtrack() {
    const std::vector<bool> contested = machine_->contested_choices();
    for (std::size_t depth = 0; depth < path_.size(); ++depth) {
      path_[depth].contested = path_[depth].contested || contested.empty() || contested[depth];
    }
    for (; !path_.empty(); path_.pop_back()) {
      Node& node = path_.back();
      branches_.resize(node.end);
      const auto untried = find(node, [&](const Branch& each) {
        return !each.asleep && (node.contested || each.choice.who == node.choice.who);
      });
      if (untried != nullptr) {
        take(node, *untried);
        return branching_ = true;
      }
    }
    return false;
  }

  /// After a run of so many choices.
  [[nodiscard]] bool diverged(std::size_t length) const {
    return diverged_ || length < path_.size();
  }
  [[nodiscard]] bool too_deep() const { return path_.size() == max_depth; }

 private:
  static constexpr std::uintptr_t untaken = ~std::uintptr_t{0};

  struct Branch {
    Choice choice;
    /// It need not be taken here, since this schedule or an earlier one covers what follows.
    bool asleep = false;
    /// It led nowhere, and so covers nothing.
    bool futile = false;
  };

  struct Node {
    /// Its part of `branches_`.
    std::size_t begin = 0;
    std::size_t end = 0;
    /// Before this choice.
    int switches = 0;
    Choice choice;
    /// The instruction that the choice ran, once it has been taken.
    std::uintptr_t code = untaken;
    /// Whether some run through it has given a reason to try the other threads.
    bool contested = false;
  };

  template <class Predicate>
  Branch* find(const Node& node, Predicate holds) {
    Branch* const end = branches_.data() + node.end;
    Branch* const found = std::find_if(branches_.data() + node.begin, end, holds);
    return found == end ? nullptr : found;
  }

  static void take(Node& node, Branch& branch) {
    branch.asleep = true;
    node.choice = branch.choice;
    node.code = untaken;
  }

  [[nodiscard]] bool skips(const Option& option) const {
    return (option.futile && limits_.pruning != Pruning::none) ||
           (option.choice.kind == ChoiceKind::spin && !limits_.spins_on);
  }

  /// The options that are not futile, or else any one.
  std::vector<Option>& useful(std::span<const Choice> so_far, std::span<const Option> options) {
    useful_.clear();
    std::ranges::copy_if(options, std::back_inserter(useful_),
                         [&](const Option& each) { return !skips(each); });
    if (useful_.empty()) {
      useful_.push_back({Scheduler::choose(so_far, options)});
    }
    return useful_;
  }

  /// Also drops the node's untried options that have turned out futile since it was made.
  bool follows_path(Node& node, std::span<const Option> options) {
    bool follows = false;
    for (const Option& option : options) {
      if (option.choice == node.choice) {
        node.code = node.code == untaken ? option.code : node.code;
        follows = node.code == option.code;
      } else if (skips(option)) {
        if (Branch* branch = find(node, [&](const Branch& each) {
              return !each.asleep && each.choice == option.choice;
            })) {
          branch->asleep = branch->futile = true;
        }
      }
    }
    return follows;
  }

  /// A run with nothing new to try still goes to its end, or a lock would stay held.
  void extend(std::span<const Choice> so_far, std::span<const Option> options) {
    const bool must_stay = next_.switches >= limits_.switches && !path_.empty();
    std::vector<Option>& open = useful(so_far, options);
    std::erase_if(open, [&](const Option& option) {
      return (must_stay && option.choice.who != path_.back().choice.who) ||
             find(next_, [&](const Branch& each) { return each.choice == option.choice; });
    });
    branching_ = !open.empty() && !machine_->is_redundant() && !too_deep();
    if (branching_) {
      for (const Option& option : open) {
        branches_.push_back({option.choice});
      }
      next_.end = branches_.size();
      const Choice first = Scheduler::choose(so_far, open);
      take(next_, *find(next_, [&](const Branch& each) { return each.choice == first; }));
      path_.push_back(next_);
    }
  }

  /// What is asleep stays so until a choice is taken with which it does not commute.
  void descend(const Node& node) {
    for (std::size_t i = node.begin; i < node.end && limits_.pruning == Pruning::sleep_sets; ++i) {
      if (const Branch branch = branches_[i];
          branch.asleep && !branch.futile && machine_->commute(branch.choice, node.choice)) {
        branches_.push_back(branch);
      }
    }
    const bool switched = path_.size() > 1 && path_.end()[-2].choice.who != node.choice.who;
    next_ = {node.end, branches_.size(), node.switches + (switched ? 1 : 0)};
  }

  const Machine* machine_;
  SearchLimits limits_;
  std::vector<Node> path_;
  std::vector<Branch> branches_;
  std::vector<Option> useful_;
  /// What the node after the last one starts as.
  Node next_;
  bool branching_ = true;
  bool diverged_ = false;
};

SearchEnd search_depth_first(Machine& machine, const SearchLimits& limits,
                             const std::function<bool(RunEnd)>& visit, SearchResult& result) {
  // What a subject sets up on first use makes a run differ from the next, but only a few times.
  int fresh_starts = 4;
  DepthFirst scheduler(machine, limits);
  while (true) {
    const RunEnd end = machine.run(scheduler);
    if (end == RunEnd::out_of_time) {
      return SearchEnd::out_of_time;
    }
    result.count(machine.schedule());
    if (end == RunEnd::setup_changed) {
      scheduler = DepthFirst(machine, limits);
    } else if (visit(end)) {
      return SearchEnd::stopped;
    } else if (scheduler.diverged(machine.schedule().choices.size())) {
      if (fresh_starts-- == 0) {
        return SearchEnd::unrepeatable;
      }
      scheduler = DepthFirst(machine, limits);
    } else if (const bool too_long = end == RunEnd::too_long || scheduler.too_deep();
               !too_long && !scheduler.backtrack()) {
      return SearchEnd::exhausted;
    } else if (too_long || result.schedules >= limits.schedules) {
      return SearchEnd::too_large;
    }
  }
}

}  // namespace

Choice Scheduler::choose(std::span<const Choice> so_far, std::span<const Option> options) {
  const Option* best = nullptr;
  for (const Option& option : options) {
    if (option.choice.kind == ChoiceKind::access &&
        (best == nullptr || (!so_far.empty() && option.choice.who == so_far.back().who))) {
      best = &option;
    }
  }
  return best == nullptr ? options.front().choice : best->choice;
}

void SearchResult::count(const Schedule& schedule) {
  constexpr std::uint64_t effort_to_start = 8;
  ++schedules;
  effort += effort_to_start;
  for (const Choice choice : schedule.choices) {
    // An access within a spin takes no choice, and much less time.
    effort += choice.kind == ChoiceKind::spin && choice.which == in_vain ? longest_spin / 4 : 1;
  }
}

SearchResult search(Machine& machine, const SearchLimits& limits,
                    const std::function<bool(RunEnd)>& visit) {
  SearchResult result;
  result.end = search_depth_first(machine, limits, visit, result);
  if (result.end == SearchEnd::too_large || result.end == SearchEnd::unrepeatable) {
    run_samples(machine, limits.samples, visit, result);
  }
  return result;
}

Witness minimise_switches(Machine& machine, Witness candidate, std::uint64_t schedules) {
  const int known = switches_in(candidate.interleaving.value().schedule.choices);
  Judge judge(candidate.scenario);
  SearchEnd end = SearchEnd::exhausted;
  for (int limit = 0; limit < known && end == SearchEnd::exhausted; ++limit) {
    const auto fails_within_limit = [&](RunEnd run_end) {
      const std::optional<Witness> simpler = judge(run_end, machine.outcome(), machine.schedule());
      if (!simpler || simpler->kind != candidate.kind ||
          switches_in(machine.schedule().choices) > limit) {
        return false;
      }
      candidate.outcome = simpler->outcome;
      candidate.interleaving = simpler->interleaving;
      return true;
    };
    end = search(machine, {Pruning::futile_options, limit, schedules}, fails_within_limit).end;
  }
  candidate.interleaving->fewest_switches =
      end == SearchEnd::exhausted || end == SearchEnd::stopped;
  return candidate;
}

}  // namespace atomverify
