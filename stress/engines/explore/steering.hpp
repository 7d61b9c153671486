// Steers operands by the subject's branches and comparisons, as a fuzzer does.
//
// A scenario joins an entry's corpus if it takes a branch that the entry never took, or gives one
// of its comparisons a new outcome. The solver then works on the comparisons of each member, and
// what it reaches joins in turn. A member with a new branch or a new equality is a discovery, which
// has yet to be raced against each partner. Entries share no corpus, even where they share code.
#pragma once

#include <algorithm>
#include <bitset>
#include <deque>
#include <set>
#include <unordered_map>

#include "explore/explorer.hpp"
#include "generators/relations.hpp"

namespace atomverify {

using Partners = std::bitset<max_entries>;

struct Discovery {
  /// As it was found, and then with other values that keep to its path.
  std::vector<Lead> leads;
  /// The entries against which ordinary scenarios have raced it already.
  Partners met;
  /// Whether it takes a constant, so that no ordinary series of calls has come this way.
  bool needs_constant = false;
};

class Steering {
 public:
  /// Explores a scenario. False if it failed or was not run; its entries are then left alone.
  using Run = std::function<bool(const Scenario&)>;

  Steering(const Entries& entries, Explorer& explorer, Run run);
  Steering(const Steering&) = delete;
  ~Steering() { explorer_.listen(nullptr); }

  /// Call it before a scenario is explored, and `learn` after, if nothing failed.
  void listen() { feedback_.clear(); }
  void learn(const Scenario& scenario);

  /// Starts the entry's corpus from relations and edges, and works through it.
  void steer_alone(EntryIndex entry);

  /// Adds values drawn at random, and works through what they or any race have added.
  void steer_on(EntryIndex entry, Rng& rng);

  /// Tries each lowest and each highest byte of each value, either of which may index a table.
  void sweep_bytes(EntryIndex entry);

  /// Those since the last call.
  std::vector<Discovery> take_discoveries(EntryIndex entry);

  /// Whether the entry has compared a value that changes with its operands.
  [[nodiscard]] bool minds_values(EntryIndex entry) const;

 private:
  /// A branch, or else one outcome of a comparison.
  struct Feature {
    CodeSite site = 0;
    std::uint8_t outcome = 0;
  };

  struct SiteRecord {
    /// One bit for the branch, and one for each outcome.
    std::uint8_t outcomes = 0;
    /// Whether the gap between the sides differs among scenarios, in the first comparison of each.
    bool varies = false;
    Bits first_gap = 0;
    std::uint32_t scenarios = 0;
    std::uint64_t last_scenario = 0;
    /// Thorough ones, of the solver.
    int attempts = 0;
    Partners met;
  };

  struct Member {
    Scenario scenario;
    std::size_t step = 0;
    std::vector<Comparison> comparisons;
    std::vector<Feature> novel;
    /// Whether the solver made it.
    bool solved = false;

    [[nodiscard]] bool has_new(std::uint8_t outcome) const {
      return std::ranges::count(novel, outcome, &Feature::outcome) > 0;
    }
  };

  struct Corpus {
    std::unordered_map<CodeSite, SiteRecord> sites;
    /// Hashes of the sites that were equal together.
    std::set<std::uint64_t> conjunctions;
    std::deque<Member> unworked;
    std::vector<Member> discovered;
    std::size_t members = 0;
    /// What is left for the solver, in calls. A call in a race counts for many.
    std::int64_t allowance = 0;
    bool closed = false;
  };

  std::span<const Comparison> observe(Corpus& corpus, const Scenario& scenario);
  void learn_of_step(const Scenario& scenario, std::size_t step);
  std::vector<Constant> constants_of(const Corpus& corpus);
  void work_through(Corpus& corpus);
  void work_on(Corpus& corpus, const Member& member);
  [[nodiscard]] bool shows(const Member& member) const;
  void add_variants(Corpus& corpus, const Member& member, std::vector<Lead>& leads);

  const Entries& entries_;
  Explorer& explorer_;
  Run run_;
  Feedback feedback_;
  std::vector<Corpus> corpora_;
  std::uint64_t scenarios_ = 0;
  bool solving_ = false;
};

}  // namespace atomverify
