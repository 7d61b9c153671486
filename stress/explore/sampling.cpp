#include "explore/sampling.hpp"

namespace atomverify {

Sampler::Sampler(std::uint64_t sample, std::size_t length)
    : rng_(sample), kind_(static_cast<Kind>(sample % 4)), stop_(sample / 4 + 1) {
  // Once k is past the end of a thread, the first two kinds would only repeat themselves.
  constexpr std::uint64_t longest_thread = 32;
  if (stop_ > longest_thread) {
    kind_ = sample % 2 == 0 ? Kind::priorities : Kind::walk;
  }
  for (std::size_t& change : changes_) {
    change = rng_.word() % (length + 1);
  }
}

Choice Sampler::choose(std::span<const Choice> so_far, std::span<const Option> options) {
  const bool at_random = kind_ == Kind::priorities || kind_ == Kind::walk;
  const Option* best = nullptr;
  int highest = 0;
  for (const Option& option : options) {
    const ChoiceKind kind = option.choice.kind;
    if (kind == ChoiceKind::spin) {
      continue;
    }
    const int priority =
        kind_ == Kind::walk ? rng_.below(1 << 12) : thread_of(option.choice).priority;
    const bool is_variant = best != nullptr && best->choice.who == option.choice.who;
    if (is_variant ? at_random && rng_.one_in(8) : best == nullptr || priority > highest) {
      best = &option;
      highest = priority;
    }
  }
  if (best == nullptr) {
    return Scheduler::choose(so_far, options);
  }
  if (gives_way(best->choice, so_far.size())) {
    thread_of(best->choice).priority = --lowest_;
  }
  return best->choice;
}

Sampler::Thread& Sampler::thread_of(Choice choice) {
  while (threads_.size() <= choice.who) {
    threads_.push_back({.priority = kind_ == Kind::priorities ? rng_.below(1 << 12) : 0});
  }
  return threads_[choice.who];
}

bool Sampler::gives_way(Choice choice, std::size_t position) {
  const std::uint64_t accesses = ++thread_of(choice).accesses;
  switch (kind_) {
    case Kind::pile_up: return choice.who == 0 && accesses == stop_;
    case Kind::in_step: return accesses >= stop_;
    case Kind::priorities: return std::ranges::count(changes_, position) > 0;
    case Kind::walk: break;
  }
  return false;
}

void run_samples(Machine& machine, std::uint64_t samples, const std::function<bool(RunEnd)>& visit,
                 SearchResult& result) {
  // Threads that go in step may never end, and each such run is as dear as hundreds.
  int endless_runs_left = 40;
  std::size_t length = 0;
  for (std::uint64_t sample = 0; sample < samples && endless_runs_left > 0;) {
    Sampler sampler(sample, length);
    const RunEnd end = machine.run(sampler);
    if (end == RunEnd::out_of_time) {
      return;
    }
    result.count(machine.schedule());
    if (end == RunEnd::setup_changed) {
      continue;
    }
    if (visit(end)) {
      result.end = SearchEnd::stopped;
      return;
    }
    endless_runs_left -= end == RunEnd::too_long ? 1 : 0;
    length = length == 0 && end == RunEnd::completed ? machine.schedule().choices.size() : length;
    ++sample;
  }
  result.sampled = length > 0;
}

}  // namespace atomverify
