#include "engines/explore/steering.hpp"

#include <algorithm>
#include <utility>

#include "engines/explore/solver.hpp"
#include "generators/suitability.hpp"
#include "generators/values.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {
namespace {

/// Of one entry.
constexpr std::size_t max_members = 256;
constexpr std::size_t max_conjunctions = 32;
constexpr std::int64_t calls_for_solving = 20'000;
constexpr std::int64_t cost_of_racing_call = 12;

/// Bits of `SiteRecord::outcomes`. Integers whose signs differ have outcomes of their own.
constexpr std::uint8_t branch_taken = 1;
constexpr std::uint8_t sides_equal = 2;
constexpr std::uint8_t left_less = 4;
constexpr std::uint8_t left_greater = 8;
constexpr std::uint8_t only_left_negative = 16;
constexpr std::uint8_t only_right_negative = 32;
constexpr std::uint8_t sides_unordered = 64;
/// Equal floats with other bits.
constexpr std::uint8_t twins_equal = 128;

std::uint8_t outcome_of(const Comparison& comparison) {
  const auto& [where, type, left, right] = comparison;
  if (is_nan(type, left) || is_nan(type, right)) {
    return sides_unordered;
  }
  if (left == right) {
    return sides_equal;
  }
  if (is_float(type)) {
    const double gap = as_double(type, left) - as_double(type, right);
    return gap == 0 ? twins_equal : gap < 0 ? left_less : left_greater;
  }
  if (((left ^ right) & sign_bit(type)) != 0) {
    return left > right ? only_left_negative : only_right_negative;
  }
  return left < right ? left_less : left_greater;
}

/// Each edge as each value, and as all of them, with plain numbers for the rest.
std::vector<Scenario> edge_solos(const Step& step) {
  const Bits five = number_as(step.type, 5);
  const Bits three = number_as(step.type, 3);
  const int count = operand_count(step.operation);
  std::vector<Scenario> solos;
  for (const Bits edge : edge_values(step.type)) {
    solos.push_back(solo_of(step, edge, {count == 2 ? edge : three, three}));
    if (count >= 1) {
      solos.push_back(solo_of(step, five, {count == 2 ? five : edge, edge}));
      solos.push_back(solo_of(step, count == 2 ? five : edge, {edge, three}));
    }
  }
  return solos;
}

/// The step by itself, and what the other steps leave in its cell if they go first.
Lead lead_in(const Scenario& scenario, std::size_t index) {
  Step own = scenario.steps[index];
  Lead lead;
  Bits block = scenario.initial;
  for (const Step& other : scenario.steps) {
    if (other.thread != own.thread && lead.interference.size() < max_steps_per_thread) {
      block = block_after(other, block);
      lead.interference.push_back(own.cell().read(block));
    }
  }
  own.thread = 0;
  lead.call = {scenario.initial, {own}};
  return lead;
}

}  // namespace

Steering::Steering(const Entries& entries, Explorer& explorer, Run run)
    : entries_(entries), explorer_(explorer), run_(std::move(run)), corpora_(entries.size()) {
  explorer_.listen(&feedback_);
}

void Steering::learn(const Scenario& scenario) {
  ++scenarios_;
  for (std::size_t step = 0; step < scenario.steps.size(); ++step) {
    if (scenario.steps[step].entry != bystander) {
      learn_of_step(scenario, step);
    }
  }
}

void Steering::learn_of_step(const Scenario& scenario, std::size_t step) {
  const Step& own = scenario.steps[step];
  Corpus& corpus = corpora_[own.entry];
  const auto partner = std::ranges::find_if(scenario.steps, [&](const Step& other) {
    return other.thread != own.thread && other.cell().overlaps(own.cell());
  });
  std::vector<Feature> novel;
  const auto record_of = [&](Feature feature) -> SiteRecord& {
    SiteRecord& record = corpus.sites[feature.site];
    if ((record.outcomes & feature.outcome) == 0) {
      novel.push_back(feature);
    }
    record.outcomes |= feature.outcome;
    if (partner != scenario.steps.end() && partner->entry != bystander) {
      record.met.set(partner->entry);
    }
    return record;
  };
  for (const Branch& branch : feedback_.branches()) {
    if (branch.step == step) {
      record_of({branch.site, branch_taken});
    }
  }
  std::uint64_t conjunction = 0;
  for (const Comparison& comparison : feedback_.comparisons()) {
    if (comparison.where.step != step) {
      continue;
    }
    SiteRecord& record = record_of({comparison.where.site, outcome_of(comparison)});
    const Bits gap = comparison.left ^ comparison.right;
    conjunction += gap == 0 ? comparison.where.site * comparison.where.site : 0;
    if (std::exchange(record.last_scenario, scenarios_) != scenarios_) {
      record.first_gap = record.scenarios++ == 0 ? gap : record.first_gap;
      record.varies = record.varies || gap != record.first_gap;
    }
  }
  const bool joins_equalities = solving_ && corpus.conjunctions.size() < max_conjunctions &&
                                corpus.conjunctions.insert(conjunction).second;
  if ((novel.empty() && !joins_equalities) || corpus.members == max_members) {
    return;
  }
  Member member{scenario, step, {}, novel, solving_};
  std::ranges::copy_if(feedback_.comparisons(), std::back_inserter(member.comparisons),
                       [&](const Comparison& each) { return each.where.step == step; });
  // Ordinary scenarios race both orders of a comparison, and each race has equal and unequal CAS.
  const std::uint8_t rare = solving_                  ? 0xFF
                            : scenario.threads() == 1 ? branch_taken | sides_equal | twins_equal
                                                      : branch_taken;
  if (corpus.members++ > 0 &&
      std::ranges::any_of(novel, [&](Feature each) { return (each.outcome & rare) != 0; })) {
    corpus.discovered.push_back(member);
  }
  corpus.unworked.push_back(std::move(member));
}

std::span<const Comparison> Steering::observe(Corpus& corpus, const Scenario& scenario) {
  feedback_.clear();
  if (corpus.closed || (solving_ && corpus.allowance <= 0) || !is_portable(scenario)) {
    return {};
  }
  if (solving_) {
    corpus.allowance -=
        scenario.threads() == 1 ? 1 : cost_of_racing_call * std::ssize(scenario.steps);
  }
  if (!run_(scenario)) {
    corpus.closed = scenario.threads() == 1;
    corpus.allowance = 0;
    feedback_.clear();
  }
  return feedback_.comparisons();
}

void Steering::steer_alone(EntryIndex entry) {
  Corpus& corpus = corpora_[entry];
  const std::vector<Scenario> related = related_solos(entries_, entry);
  for (const Scenario& solo : related) {
    observe(corpus, solo);
  }
  if (related.empty()) {
    return;
  }
  const Step& plain = related.front().steps.front();
  for (Step step = plain;
       (step.offset += static_cast<std::uint8_t>(step.cell().size)) < block_size;) {
    observe(corpus, solo_of(step, plain.cell().read(related.front().initial), plain.operands));
  }
  if (corpus.members > 1 || minds_values(entry)) {
    for (const Scenario& solo : edge_solos(plain)) {
      observe(corpus, solo);
    }
  }
  work_through(corpus);
}

void Steering::steer_on(EntryIndex entry, Rng& rng) {
  Corpus& corpus = corpora_[entry];
  const auto generator = solo_scenarios(entries_, entry);
  for (int left = minds_values(entry) ? 32 : 4; left > 0; --left) {
    if (const auto solo = draw(generator, rng, rc::kNominalSize)) {
      observe(corpus, *solo);
    }
  }
  work_through(corpus);
}

void Steering::sweep_bytes(EntryIndex entry) {
  const std::vector<Scenario> related = related_solos(entries_, entry);
  if (related.empty()) {
    return;
  }
  const Scenario& plain = related.front();
  for (const ScenarioValue& value : values_of(plain)) {
    for (const int offset : std::set{0, size_of(value.type) - 1}) {
      for (Bits byte = 0; byte <= 0xFF; ++byte) {
        observe(corpora_[entry],
                value.changed(plain, Cell{offset, 1}.write(value.in(plain), byte)));
      }
    }
  }
}

std::vector<Constant> Steering::constants_of(const Corpus& corpus) {
  std::vector<CodeSite> sites;
  sites.reserve(corpus.sites.size());
  for (const auto& [site, record] : corpus.sites) {
    sites.push_back(site);
  }
  return explorer_.untold_constants(sites);
}

void Steering::work_through(Corpus& corpus) {
  corpus.allowance = calls_for_solving;
  solving_ = true;
  for (; !corpus.unworked.empty() && !corpus.closed && corpus.allowance > 0;
       corpus.unworked.pop_front()) {
    work_on(corpus, corpus.unworked.front());
  }
  solving_ = false;
}

void Steering::work_on(Corpus& corpus, const Member& member) {
  constexpr int max_attempts = 3;
  constexpr std::uint32_t scenarios_to_tell = 3;
  Solver solver(member.scenario, [&](const Scenario& each) { return observe(corpus, each); });
  const bool alone = member.scenario.threads() == 1;
  if (member.has_new(branch_taken)) {
    solver.try_constants(constants_of(corpus));
  }
  if ((member.has_new(sides_equal) || member.novel.empty()) && (alone || member.solved)) {
    solver.try_neighbours();
  }
  for (const Comparison& comparison : member.comparisons) {
    SiteRecord& record = corpus.sites[comparison.where.site];
    const auto lacks = [&](int outcomes) { return (record.outcomes & outcomes) == 0; };
    const bool unequal = comparison.left != comparison.right;
    // A lock's state and a count of retries look the same in every scenario.
    if (!record.varies && record.scenarios >= scenarios_to_tell) {
      continue;
    }
    if (lacks(sides_equal | twins_equal)) {
      if (record.attempts < max_attempts || member.solved) {
        solver.solve(comparison, 0, record.attempts++ < max_attempts);
      }
    } else if (unequal && (member.solved || (alone && member.has_new(branch_taken)))) {
      const bool follows_up = member.solved && record.attempts > 0;
      solver.solve(comparison, 0, follows_up && record.attempts++ < 6);
    }
    const bool has_two_sides = alone && unequal && comparison.left != 0 && comparison.right != 0;
    if (has_two_sides && !lacks(sides_equal) && (lacks(left_less) || lacks(left_greater)) &&
        record.attempts++ < max_attempts) {
      solver.solve(comparison, lacks(left_less) ? -1 : 1, true);
    }
  }
}

bool Steering::shows(const Member& member) const {
  return std::ranges::all_of(member.novel, [&](Feature feature) {
    const Branch where{0, feature.site};
    return feature.outcome == branch_taken
               ? std::ranges::count(feedback_.branches(), where) > 0
               : std::ranges::any_of(feedback_.comparisons(), [&](const Comparison& each) {
                   return each.where == where && outcome_of(each) == feature.outcome;
                 });
  });
}

/// A call that changes nothing hides a lost update, and one on an odd value leaves a partner little
/// that is portable. Each variant differs from the member in one value.
void Steering::add_variants(Corpus& corpus, const Member& member, std::vector<Lead>& leads) {
  for (const ScenarioValue& value : values_of(member.scenario)) {
    const Bits now = value.in(member.scenario);
    const Bits top = sign_bit(value.type);
    const Bits far = is_float(value.type) ? from_double(value.type, 0x1p100) : top - 2;
    for (const Bits other : {number_as(value.type, 6), number_as(value.type, 1), Bits{0},
                             number_as(value.type, -2), now + 1, now - 1, far, far ^ top}) {
      const Scenario variant = value.changed(member.scenario, other);
      if (value.in(variant) == now || !is_portable(variant) ||
          !changes(variant.steps.front(), variant.initial)) {
        continue;
      }
      observe(corpus, variant);
      if (shows(member)) {
        leads.push_back({variant});
        break;
      }
    }
  }
}

std::vector<Discovery> Steering::take_discoveries(EntryIndex entry) {
  Corpus& corpus = corpora_[entry];
  std::vector<Discovery> discoveries;
  for (const Member& member : std::exchange(corpus.discovered, {})) {
    Discovery discovery{{lead_in(member.scenario, member.step)}};
    discovery.needs_constant =
        member.solved && (member.has_new(branch_taken) || member.has_new(sides_equal));
    if (member.scenario.threads() == 1) {
      add_variants(corpus, member, discovery.leads);
    } else if (!member.solved) {
      discovery.met.set();
      for (const Feature feature : member.novel) {
        discovery.met &= corpus.sites[feature.site].met;
      }
    }
    discoveries.push_back(std::move(discovery));
  }
  return discoveries;
}

bool Steering::minds_values(EntryIndex entry) const {
  return std::ranges::any_of(corpora_[entry].sites,
                             [](const auto& site) { return site.second.varies; });
}

}  // namespace atomverify
