#include "explore/search.hpp"

namespace atomverify {
namespace {

/// Two threads that keep making way for each other have schedules of any length.
constexpr std::size_t max_depth = 512;

class DepthFirst : public Chooser {
 public:
  explicit DepthFirst(const SearchLimits& limits) : limits_(limits) {}

  Choice choose(const Execution& execution, Turns possible) override {
    const std::size_t depth = execution.turns().size();
    const Turns useful = possible & ~execution.futile();
    if (branching_ && depth == path_.size()) {
      extend(execution, useful != 0 ? useful : bit_of(Chooser::choose(execution, possible)));
    }
    if (branching_ && !follows_path(execution, path_[depth], possible)) {
      diverged_ = true;
      branching_ = false;
    }
    if (!branching_) {
      return Chooser::choose(execution, useful != 0 ? useful : possible);
    }
    Node& node = path_[depth];
    node.untried &= ~execution.futile();
    if (depth + 1 == path_.size()) {
      descend(execution, node);
    }
    return node.turn;
  }

  /// Moves on to the next schedule, if there is one.
  bool backtrack() {
    while (!path_.empty() && path_.back().untried == 0) {
      path_.pop_back();
    }
    if (path_.empty()) {
      return false;
    }
    Node& node = path_.back();
    node.asleep |= bit_of(node.turn);
    node.turn = first_of(node.untried);
    node.untried &= ~bit_of(node.turn);
    node.code = nullptr;
    branching_ = true;
    return true;
  }

  /// After a run of so many turns.
  [[nodiscard]] bool diverged(std::size_t turns) const { return diverged_ || turns < path_.size(); }
  [[nodiscard]] bool too_deep() const { return path_.size() == max_depth; }

 private:
  struct Node {
    Choice turn;
    Turns untried = 0;
    /// Turns that need not be taken here, since an earlier schedule covers what follows.
    Turns asleep = 0;
    /// Before this turn.
    int switches = 0;
    /// The instruction that the turn ran, once it has been taken.
    const void* code = nullptr;
  };

  static bool follows_path(const Execution& execution, Node& node, Turns possible) {
    const void* code = execution.player(node.turn.thread).pending.code;
    node.code = node.code == nullptr ? code : node.code;
    return (possible & bit_of(node.turn)) != 0 && node.code == code;
  }

  /// A run with nothing new to try still goes to its end, or a lock would stay held.
  void extend(const Execution& execution, Turns candidates) {
    candidates &= ~next_.asleep;
    if (next_.switches >= limits_.switches && !path_.empty()) {
      const std::uint8_t thread = path_.back().turn.thread;
      candidates &= bit_of({thread}) | bit_of({thread, true});
    }
    branching_ = candidates != 0 && !execution.spun_in_vain() && !too_deep();
    if (branching_) {
      next_.turn = Chooser::choose(execution, candidates);
      next_.untried = candidates & ~bit_of(next_.turn);
      path_.push_back(next_);
    }
  }

  void descend(const Execution& execution, const Node& node) {
    const bool switched = path_.size() > 1 && path_.end()[-2].turn.thread != node.turn.thread;
    next_ = {.switches = node.switches + (switched ? 1 : 0)};
    for (Turns left = limits_.pruning == Pruning::none ? 0 : node.asleep; left != 0;
         left &= left - 1) {
      const Choice sleeper = first_of(left);
      next_.asleep |= execution.commute(sleeper, node.turn) ? bit_of(sleeper) : 0;
    }
  }

  SearchLimits limits_;
  std::vector<Node> path_;
  /// What the node after the last one starts as.
  Node next_;
  bool branching_ = true;
  bool diverged_ = false;
};

}  // namespace

SearchResult search(Execution& execution, const Scenario& scenario, RunSetup setup,
                    const SearchLimits& limits, const RunVisitor& visit) {
  // What a subject sets up on first use makes a run differ from the next, but only a few times.
  int fresh_starts = 4;
  DepthFirst chooser(limits);
  for (std::uint64_t schedules = 1;; ++schedules) {
    const RunEnd end = execution.run(scenario, {.setup = setup}, chooser);
    if (execution.shared_a_stack() && !setup.stacks_shared) {
      setup.stacks_shared = true;
      chooser = DepthFirst(limits);
    } else if (visit(end)) {
      return {SearchEnd::stopped, schedules};
    } else if (chooser.diverged(execution.turns().size())) {
      if (fresh_starts-- == 0) {
        return {SearchEnd::unrepeatable, schedules};
      }
      chooser = DepthFirst(limits);
    } else if (end == RunEnd::too_long || chooser.too_deep() || schedules >= limits.schedules) {
      return {SearchEnd::too_large, schedules};
    } else if (!chooser.backtrack()) {
      return {SearchEnd::exhausted, schedules};
    }
  }
}

}  // namespace atomverify
