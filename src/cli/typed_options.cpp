#include "cli/typed_options.hpp"

#include <random>

#include "cli/values.hpp"
#include "findings/wording.hpp"
#include "host/cores.hpp"
#include "probe/policy.hpp"

namespace atomverify {
namespace {

constexpr std::uint64_t max_thread_option = 1024;

constexpr std::uint64_t max_items = std::uint64_t{1} << 24;

bool has_all(const Words& lists) { return std::ranges::count(items_of(lists), "all") > 0; }

Words filter_from(const Words& lists) { return has_all(lists) ? Words{} : items_of(lists); }

std::vector<Requirement> requirements_from(const Words& lists) {
  std::vector<Requirement> requirements;
  for (const std::string& item : items_of(lists)) {
    const std::size_t equals = item.find('=');
    const auto policy = parse_name<Policy>("policy", item.substr(0, equals));
    const std::vector<Side> sides = sides_of(policy);
    const auto side =
        equals == std::string::npos ? std::nullopt : named<Side>(item.substr(equals + 1));
    if (!side || std::ranges::count(sides, *side) == 0) {
      throw Error("--require takes POLICY=SIDE, not '{}'; the sides of {} are: {}", item,
                  name_of(policy), list_names(sides));
    }
    requirements.push_back({policy, *side});
  }
  return requirements;
}

}  // namespace

void Typed::refuse(const Words& names, std::string_view why) const {
  for (const std::string& name : names) {
    if (given.contains(name)) {
      throw Error("{} {}", name, why);
    }
  }
}

Request request_from(const Typed& typed, Action action) {
  Request request{.action = action};
  if (action == Action::replay) {
    request.backends.clear();
  }
  if (action == Action::replay || action == Action::probe) {
    request.cases.clear();
  } else if (action == Action::matrix) {
    request.cases = all_of<Case>();
  }
  if (!typed.cases.empty()) {
    request.cases = parse_names<Case>("case", typed.cases);
  }
  if (!typed.backends.empty()) {
    request.backends = parse_names<Backend>("backend", typed.backends);
  }
  request.operations = filter_from(typed.operations);
  request.types = filter_from(typed.types);
  request.engines = parse_names<Engine>("engine", typed.engines);
  if (typed.time) {
    request.time = parse_duration("--time", *typed.time);
    if (*request.time <= Seconds::zero()) {
      throw Error("--time must be more than zero");
    }
  }
  if (typed.patience) {
    request.patience = parse_duration("--patience", *typed.patience);
  }
  request.threads = static_cast<int>(
      typed.threads ? parse_number("--threads", *typed.threads, 1, max_thread_option)
                    : std::max<std::size_t>(usable_cores().size(), 2));
  if (typed.threads) {
    request.explored_threads = std::min(request.threads, request.explored_threads);
    request.thread_limit = request.threads;
  }
  request.seed = typed.seed ? parse_number("--seed", *typed.seed, 0, UINT64_MAX)
                            : std::random_device()() % 1'000'000'000;
  request.any_backend = has_all(typed.backends);
  request.any_engine = has_all(typed.engines);
  request.fail_on_race = typed.fail_on_race;
  if (typed.memory_model) {
    request.memory_model = parse_name<MemoryModel>("memory model", *typed.memory_model);
  }
  request.requirements = requirements_from(typed.requirements);
  if (typed.items) {
    request.calls = parse_number("--items", *typed.items, 1, max_items);
  }
  if (typed.expect) {
    request.expectations = doc::read_expectations(*typed.expect);
  }
  if (typed.expect || typed.given.contains(write_expect_option)) {
    request.tolerance = Tolerance::expected_findings;
  }
  if (typed.shard) {
    request.shard = parse_shard(*typed.shard);
  }
  choose_configurations(typed, request);
  // Only an adapter in C++ can add names, and that takes building it to know.
  if (std::ranges::all_of(request.subjects, &Subject::is_builtin) ||
      std::ranges::all_of(request.backends,
                          [](Backend backend) { return backend.recipe().takes_opencl_c(); })) {
    require_known_names({}, request);
  }
  return request;
}

}  // namespace atomverify
