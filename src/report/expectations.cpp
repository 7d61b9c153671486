#include "report/expectations.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/predicate.hpp>

#include "findings/finding.hpp"
#include "report/untested.hpp"

namespace atomverify::doc {
namespace {

/// An empty list admits every name.
bool is_among(std::string_view name, const std::set<std::string>& list) {
  return list.empty() || std::ranges::any_of(list, [&](const std::string& each) {
           return boost::iequals(each, name);
         });
}

/// "explore on cuda-emulated, sm_90, 3 threads"
std::string search_name(const Result& result, Engine engine, int threads, MemoryModel model) {
  const Device device = result.device.value_or(Device{});
  const bool has_own_scope = device.scope != Scope::device && device.memory != Memory::shared;
  return fmt::format(
      "{} on {}{}{}{}{}{}", name_of(engine), name_of(result.backend),
      result.architecture.empty() ? "" : ", " + result.architecture,
      device.memory == Memory::global ? "" : fmt::format(", {} memory", name_of(device.memory)),
      has_own_scope ? fmt::format(", {} scope", name_of(device.scope)) : "",
      threads > 2 ? fmt::format(", {} threads", threads) : "",
      model == MemoryModel::sc ? "" : fmt::format(", memory model {}", name_of(model)));
}

/// Nothing unless the adapter lists all of the operations and types that the expectation names.
std::optional<Sought> sought_for(const Expectation& expected, const Entries& listed) {
  std::set<std::string> operations;
  std::ranges::transform(listed, std::inserter(operations, operations.end()), &Entry::operation);
  const std::optional<FindingId> id = parse_finding_id(expected.id, operations);
  if (!id) {
    return std::nullopt;
  }
  Sought sought{expected.id, id->kind, cases_implying(id->weakest), {}, {{}}, id->policy};
  sought.order = id->order;
  Entries& entries = sought.entry_sets.front();
  std::ranges::copy_if(listed, std::back_inserter(entries), [&](const Entry& entry) {
    return is_among(entry.operation, id->operations) && expected.admits_type(entry.type);
  });
  const auto has_all = [&](const std::set<std::string>& names, std::string Entry::* part) {
    return std::ranges::all_of(names, [&](const std::string& name) {
      return std::ranges::any_of(
          entries, [&](const Entry& each) { return boost::iequals(each.*part, name); });
    });
  };
  return has_all(id->operations, &Entry::operation) && has_all(expected.types, &Entry::type)
             ? std::optional(sought)
             : std::nullopt;
}

bool ran_default_engines(const Result& result) {
  return std::ranges::all_of(all_of<Engine>(), [&](Engine engine) {
    return !descriptor_of(engine).is_default_on(result.backend) ||
           has_evidence(result.evidence, engine);
  });
}

/// Takes away the searches that have missed it. Returns whether it has gone from all.
bool strike_off(Expectation& expected, const Report& report) {
  const bool names_searches = !expected.found_by.empty();
  std::set<std::string> cleared;
  bool gone_from_each = !report.results.empty();
  for (const Result& result : report.results) {
    const auto gone = std::ranges::find(result.gone, expected.id, &Gone::id);
    if (gone == result.gone.end()) {
      gone_from_each = false;
      continue;
    }
    cleared.emplace(name_of(result.backend));
    for (const std::string& search : gone->searches) {
      expected.found_by.erase(search);
    }
  }
  return names_searches ? expected.found_by.empty()
                        : gone_from_each &&
                              std::ranges::all_of(expected.backends, [&](const std::string& each) {
                                return is_among(each, cleared);
                              });
}

}  // namespace

bool Expectation::admits_type(std::string_view type) const { return is_among(type, types); }

bool Expectation::admits(Backend backend) const { return is_among(name_of(backend), backends); }

std::optional<Gone> gone_from(const Result& result, const Reach& reach,
                              const Expectation& expected) {
  std::optional<Sought> sought = sought_for(expected, reach.listed);
  if (!sought || result.error || !result.reasons.empty() || !expected.admits(result.backend) ||
      std::ranges::count(result.findings, expected.id, &Finding::id) > 0 ||
      (sought->kind == FindingKind::data_race && !reach.fail_on_race) ||
      why_untested(*sought, result)) {
    return std::nullopt;
  }
  // These two kinds come of an option, whatever the engines.
  const bool takes_engine =
      sought->kind != FindingKind::requirement && sought->kind != FindingKind::data_race;
  Gone gone{expected.id, expected.reason};
  if (expected.found_by.empty()) {
    const bool was_whole = ran_default_engines(result) && !reach.threads_limited &&
                           (!result.evidence.explore ||
                            result.memory_model() >= result.backend->default_memory_model());
    return was_whole || !takes_engine ? std::optional(gone) : std::nullopt;
  }
  for (const Engine engine : all_of<Engine>()) {
    sought->engine = engine;
    if (takes_engine && (!has_evidence(result.evidence, engine) ||
                         reach.unfinished.contains(engine) || why_untested(*sought, result))) {
      continue;
    }
    for (int threads = 2; threads <= std::clamp(reach.threads, 2, max_threads); ++threads) {
      for (const MemoryModel model : all_of<MemoryModel>()) {
        if (const std::string search = search_name(result, engine, threads, model);
            model <= result.memory_model() && expected.found_by.contains(search)) {
          gone.searches.push_back(search);
        }
      }
    }
  }
  return gone.searches.empty() ? std::nullopt : std::optional(gone);
}

std::vector<Expectation> brought_up_to_date(const std::vector<Expectation>& earlier,
                                            const Report& report) {
  std::map<std::string, Expectation> by_id;
  std::set<std::string> dropped;
  for (const Expectation& each : earlier) {
    // What one shard does not find may be among the pairs of another.
    if (Expectation& kept = by_id[each.id] = each; !report.run.shard && strike_off(kept, report)) {
      dropped.insert(each.id);
    }
  }
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) {
      const auto [known, is_new] =
          by_id.try_emplace(finding.id, Expectation{finding.id, "Not explained yet"});
      Expectation& expected = known->second;
      dropped.erase(finding.id);
      // One that names no types, or no backends, tolerates them all, and goes on doing so.
      if (is_new || !expected.types.empty()) {
        for (const Entries& entry_set : finding.shown_by) {
          std::ranges::transform(entry_set, std::inserter(expected.types, expected.types.end()),
                                 &Entry::type);
        }
      }
      if (!expected.backends.empty()) {
        expected.backends.emplace(name_of(result.backend));
      }
      expected.found_by.insert(search_name(result, finding.engine,
                                           static_cast<int>(finding.witness.threads.size()),
                                           finding.witness.memory_model()));
    }
  }
  std::vector<Expectation> expectations;
  for (const auto& [id, expected] : by_id) {
    if (!dropped.contains(id)) {
      expectations.push_back(expected);
    }
  }
  return expectations;
}

}  // namespace atomverify::doc
