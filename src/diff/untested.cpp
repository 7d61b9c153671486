#include "diff/untested.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace atomverify::diff {
namespace {

using Reason = std::optional<std::string>;

constexpr const char* one_thread_engine = "sequential";

bool fails_on_one_thread(const ResultSummary& result, const Entry& entry) {
  return std::ranges::any_of(result.findings, [&](const auto& each) {
    const Fault& finding = each.second;
    return finding.engine == one_thread_engine && !finding.needs_requirement &&
           std::ranges::count(finding.entry_sets, Entries{entry}) > 0;
  });
}

Reason why_left_out(const Entries& entry_set, const std::string& engine,
                    const ResultSummary& result) {
  for (const Entry& entry : entry_set) {
    const std::string name = entries_text({entry});
    if (!result.entries.contains(entry)) {
      return name + " was not run";
    }
    if (!result.covers(engine, entry)) {
      return name + " was not covered";
    }
    if (engine != one_thread_engine && fails_on_one_thread(result, entry)) {
      return name + " fails on one thread, so it was not raced";
    }
  }
  return std::nullopt;
}

}  // namespace

Reason why_untested(const std::string& id, const Fault& fault, const ResultSummary& result) {
  if (result.verdict == "unavailable" || result.verdict == "error") {
    return result.verdict == "error" ? "the run ended in an error" : "the backend was unavailable";
  }
  if (!result.replay_verdicts.empty()) {
    return result.replay_verdicts.contains(id) ? Reason() : "its witness was not replayed";
  }
  if (!fault.cases.empty() && std::ranges::none_of(fault.cases, [&](int number) {
        return result.case_verdicts.contains(number);
      })) {
    return fmt::format("case {} was not run", fmt::join(fault.cases, " or "));
  }
  if (fault.needs_requirement && !result.has_requirements) {
    return "the run had no --require";
  }
  Reason reason;
  for (const Entries& entry_set : fault.entry_sets) {
    reason = why_left_out(entry_set, fault.engine, result);
    if (!reason) {
      break;
    }
  }
  if (!reason && !fault.engine.empty() && !result.engines.contains(fault.engine)) {
    return fmt::format("the {} engine, which found it, was not run", fault.engine);
  }
  return reason;
}

}  // namespace atomverify::diff
