// The stages of exploration that choose operands with a purpose: by the subject's branches, by
// relations, as literals, and by the run's seed.
#pragma once

#include "engines/explore/steering.hpp"
#include "engines/pair_table.hpp"

namespace atomverify {

class OperandSearch {
 public:
  enum class Tried : std::uint8_t { held, not_judged, failed, out_of_time };

  /// Explores a scenario at a place, and tells what it finds. Between `listen` and `learn`.
  using Try = std::function<Tried(const Scenario&, int place)>;
  /// Is given each race of a discovery or a relation that has not failed.
  using Suggest = std::function<void(const Scenario&)>;

  OperandSearch(Executor& executor, const Plan& plan, PairTable& pair_table, Try try_out,
                Suggest suggest);

  [[nodiscard]] Steering& steering() { return steering_; }
  [[nodiscard]] const OperandEvidence& evidence() const { return evidence_; }

  /// This and the next two do not depend on the seed.
  void steer_alone();
  /// Each discovery so far, against each of its entry's partners.
  void race_discoveries();
  void race_literals();

  /// Steers on from what races have reached and from fresh values, races relations for as long as
  /// their allowance lasts, and gives each pair a fresh scenario.
  void run_seeded_round();

 private:
  /// An entry, and the pair in which it is the suspect.
  struct Side {
    Pair pair;
    Suspect suspect{};

    [[nodiscard]] EntryIndex entry() const {
      return suspect == Suspect::first ? pair.first : pair.second;
    }
    [[nodiscard]] EntryIndex partner() const {
      return suspect == Suspect::first ? pair.second : pair.first;
    }
  };

  [[nodiscard]] std::vector<Side> sides() const;
  [[nodiscard]] bool is_open(const Side& side) const;
  bool run(const Scenario& scenario, int place = 0);
  std::vector<Scenario> races_of(const Discovery& discovery, const Side& side);
  void race_rare_operands(const Side& side, const Discovery& own, const Discovery& partners);
  [[nodiscard]] std::uint64_t work_done() const;
  void sweep_bytes();
  void race_relations();

  Executor& executor_;
  Explorer& explorer_;
  const Entries& entries_;
  const Plan& plan_;
  PairTable& pair_table_;
  Try try_out_;
  Suggest suggest_;
  Steering steering_;
  Rng fixed_rng_{1};
  Rng seeded_rng_;
  /// Those whose relations are yet to be raced, the next one last.
  std::vector<Side> awaiting_relations_;
  OperandEvidence evidence_;
  /// Of the stage that is running.
  bool out_of_time_ = false;
  bool first_round_ = true;
};

}  // namespace atomverify
