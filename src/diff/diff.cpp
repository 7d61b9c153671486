#include "diff/diff.hpp"

#include <nlohmann/json.hpp>

#include "diff/diff_text.hpp"
#include "diff/outcomes.hpp"
#include "diff/pairing.hpp"
#include "diff/setup.hpp"
#include "diff/speeds.hpp"
#include "saved/report_file.hpp"
#include "system/errors.hpp"

namespace atomverify {
namespace diff {
namespace {

using OrderedJson = nlohmann::ordered_json;

bool ran(const ResultSummary* result) { return result != nullptr && !result->skipped; }

PairComparison compare_results(ResultPair results) {
  const auto [a, b] = results;
  if (a == nullptr || b == nullptr) {
    return {results,
            {{Topic::result, "verdict", a != nullptr ? a->verdict : "",
              b != nullptr ? b->verdict : ""}}};
  }
  // A run that never started has no compiler or entries to compare.
  Changes changes = a->entries.empty() || b->entries.empty() ? Changes{} : setup_changes(*a, *b);
  std::ranges::move(outcome_changes(*a, *b), std::back_inserter(changes));
  return {results, std::move(changes), speed_ratios(*a, *b)};
}

void compare_reports(const ReportSummary& a, const ReportSummary& b, Comparison& comparison) {
  comparison.changes = setting_changes(a.settings, b.settings);
  if (a.verdict != b.verdict) {
    comparison.changes.push_back(
        {Topic::verdict, "report", a.verdict, b.verdict, a.error.empty() ? b.error : a.error});
  }
  for (const ResultPair results : pair_results(a, b)) {
    if (ran(results.a) || ran(results.b)) {
      comparison.pairs.push_back(compare_results(results));
    }
  }
}

OrderedJson text_or_null(const std::string& text) {
  return text.empty() ? OrderedJson() : OrderedJson(text);
}

OrderedJson identity_json(const ResultSummary* result) {
  if (result == nullptr) {
    return nullptr;
  }
  return {{"backend", result->backend},
          {"subject", result->subject},
          {"memory", text_or_null(result->memory)},
          {"emulated", result->emulated}};
}

OrderedJson change_json(const Change& change, const OrderedJson& results) {
  return {{"topic", name_of(change.topic)},
          {"results", results},
          {"item", change.item},
          {"a", text_or_null(change.a)},
          {"b", text_or_null(change.b)},
          {"note", text_or_null(change.note)},
          {"counts", change.is_of_results()}};
}

OrderedJson speed_json(const SpeedRatio& speed, const OrderedJson& results) {
  return {{"results", results},  {"item", speed.item},     {"a", speed.a.median},
          {"b", speed.b.median}, {"ratio", speed.ratio()}, {"changed", speed.is_change()}};
}

std::string comparison_json(const Comparison& comparison) {
  OrderedJson differences = OrderedJson::array();
  OrderedJson speeds = OrderedJson::array();
  for (const Change& change : comparison.changes) {
    differences.push_back(change_json(change, nullptr));
  }
  for (const PairComparison& pair : comparison.pairs) {
    const OrderedJson results{{"a", identity_json(pair.results.a)},
                              {"b", identity_json(pair.results.b)}};
    for (const Change& change : pair.changes) {
      differences.push_back(change_json(change, results));
    }
    for (const SpeedRatio& speed : pair.speeds) {
      speeds.push_back(speed_json(speed, results));
    }
  }
  const OrderedJson json{{"schema", report_schema},
                         {"verdict", comparison.changed_results() == 0 ? "pass" : "violation"},
                         {"action", "diff"},
                         {"a", comparison.a.string()},
                         {"b", comparison.b.string()},
                         {"differences", differences},
                         {"speeds", speeds}};
  return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

}  // namespace
}  // namespace diff

Difference diff_reports(const std::filesystem::path& a, const std::filesystem::path& b) {
  const diff::ReportSummary first = diff::read_summary(a);
  const diff::ReportSummary second = diff::read_summary(b);
  if (first.results.empty() && second.results.empty()) {
    throw Error("neither {} nor {} holds a result to compare", a.string(), b.string());
  }
  diff::Comparison comparison{a, b};
  diff::compare_reports(first, second, comparison);
  return {diff::comparison_text(comparison), diff::comparison_json(comparison),
          comparison.changed_results() == 0};
}

}  // namespace atomverify
