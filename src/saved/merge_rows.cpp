#include "saved/merge_rows.hpp"

#include <fmt/format.h>

#include <set>

#include "saved/merge_evidence.hpp"

namespace atomverify::saved {
namespace {

std::string digits_at(const Json& json, const char* field) {
  return fmt::format("{}", fmt::group_digits(count_at(json, field)));
}

void add_row(Json& rows, std::string_view label, const std::string& text) {
  rows.push_back({{"label", label}, {"text", text}});
}

void add_exploration_rows(const Json& explore, Json& rows) {
  add_row(rows, "explore",
          digits_at(explore, "schedules") +
              " schedules, without weak memory; every interleaving "
              "was run of:");
  for (const Json& stage : list_at(explore, "stages")) {
    const std::string pairs =
        count_at(stage, "pairs") == 0
            ? ""
            : fmt::format("{} of {} pairs, in ", digits_at(stage, "pairs_exhausted"),
                          digits_at(stage, "pairs"));
    add_row(rows, "",
            fmt::format("  {}: {}{} scenarios", text_at(stage, "bounds"), pairs,
                        digits_at(stage, "scenarios")));
  }
}

void add_pair_rows(const Json& cases, Json& rows) {
  for (const Json& each : cases) {
    const Json pairs = each.value("pairs", Json());
    if (pairs.is_null()) {
      continue;
    }
    add_row(
        rows, "pairs",
        fmt::format(
            "case {}: {} of {} held, {} failed or were left out for a finding, {} without evidence",
            each.at("case").get<int>(), digits_at(pairs, "held"), digits_at(pairs, "total"),
            digits_at(pairs, "set_aside"), digits_at(pairs, "without_evidence")));
    if (has_controlled_pairs(pairs)) {
      add_row(rows, "controls",
              fmt::format("each pair's non-atomic twin was caught at least {} times",
                          digits_at(pairs, "fewest_control_catches")));
    }
  }
}

void add_engine_rows(const Json& merged, Json& rows) {
  const Json& evidence = merged.at("evidence");
  if (const auto found = evidence.find("sequential"); found != evidence.end()) {
    add_row(rows, "sequential",
            fmt::format("{} calls on one thread, to {} of {} operations and types",
                        digits_at(*found, "calls"), digits_at(*found, "entries"),
                        list_at(merged, "entries").size()));
  }
  if (const auto found = evidence.find("explore"); found != evidence.end()) {
    add_exploration_rows(*found, rows);
  }
  if (const auto found = evidence.find("stress"); found != evidence.end()) {
    add_row(rows, "stress",
            fmt::format("{} operations checked in {} scenarios", digits_at(*found, "operations"),
                        digits_at(*found, "scenarios")));
  }
  add_pair_rows(merged.at("cases"), rows);
  if (const auto found = evidence.find("storm"); found != evidence.end()) {
    add_row(
        rows, "storm",
        fmt::format("{} operations checked in {} storms, on {} of {} pairs that a storm can check",
                    digits_at(*found, "operations"), digits_at(*found, "scenarios"),
                    digits_at(*found, "pairs_stormed"), digits_at(*found, "pairs")));
  }
  if (const auto found = evidence.find("tsan"); found != evidence.end()) {
    add_row(rows, "tsan",
            fmt::format(
                "{} data races in {} of {} pairs; its control was {}reported in every shard",
                list_at(merged, "races").size(), digits_at(*found, "pairs_watched"),
                digits_at(*found, "pairs"), found->value("control_caught", false) ? "" : "not "));
  }
}

/// The rows that hold no counts, and so are as true of the campaign as of a shard.
Json::array_t caveat_rows(const Json& result) {
  static const std::set<std::string> labels{"device", "emulated", "not covered", "not tested"};
  Json::array_t rows = list_at(result, "evidence_text");
  std::erase_if(rows, [](const Json& row) { return !labels.contains(text_at(row, "label")); });
  return rows;
}

}  // namespace

void word_evidence(const std::vector<const Json*>& results, int shard_count, Json& merged) {
  Json rows = Json::array();
  add_row(rows, "shards", fmt::format("the counts are of {} of {}", results.size(), shard_count));
  add_engine_rows(merged, rows);
  merged["evidence_text"] = std::move(rows);
  for (const Json* result : results) {
    unite_at(merged, "evidence_text", caveat_rows(*result));
  }
}

}  // namespace atomverify::saved
