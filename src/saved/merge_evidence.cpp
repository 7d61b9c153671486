#include "saved/merge_evidence.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace atomverify::saved {
namespace {

/// Counts add up, flags must hold in every shard, and names stay.
void add_counts(Json& sum, const Json& more, const std::string& field = "") {
  // Bounds, and the sequential engine's entries, all of which every shard runs.
  static const std::set<std::string> largest{"entries", "longest_spin", "most_calls",
                                             "most_threads"};
  if (sum.is_null()) {
    sum = more;
  } else if (more.is_object()) {
    for (const auto& [key, value] : more.items()) {
      add_counts(sum[key], value, key);
    }
  } else if (more.is_array()) {
    for (std::size_t i = 0; i < more.size(); ++i) {
      add_counts(sum[i], more[i]);
    }
  } else if (more.is_boolean()) {
    sum = sum.get<bool>() && more.get<bool>();
  } else if (more.is_number_float() || sum.is_number_float()) {
    sum = sum.get<double>() + more.get<double>();
  } else if (more.is_number()) {
    const auto a = sum.get<std::uint64_t>();
    const auto b = more.get<std::uint64_t>();
    sum = largest.contains(field) ? std::max(a, b) : a + b;
  }
}

void add_pairs(Json& sum, const Json& more) {
  constexpr const char* fewest = "fewest_control_catches";
  std::set<std::uint64_t> catches;
  for (const Json* pairs : {&std::as_const(sum), &more}) {
    if (has_controlled_pairs(*pairs)) {
      catches.insert(count_at(*pairs, fewest));
    }
  }
  add_counts(sum, more);
  sum[fewest] = catches.empty() ? 0 : *catches.begin();
}

Json summed_cases(const std::vector<const Json*>& results, Verdict at_best) {
  std::map<int, Json> by_number;
  for (const Json* result : results) {
    for (const Json& each : list_at(*result, "cases")) {
      const int number = each.at("case");
      Json& sum =
          by_number.try_emplace(number, Json{{"case", number}, {"verdict", name_of(at_best)}})
              .first->second;
      sum["verdict"] = name_of(worse(verdict_of(sum), verdict_of(each)));
      if (each.contains("pairs")) {
        add_pairs(sum["pairs"], each.at("pairs"));
      }
    }
  }
  Json cases = Json::array();
  for (auto& [number, sum] : by_number) {
    cases.push_back(std::move(sum));
  }
  return cases;
}

}  // namespace

bool has_controlled_pairs(const Json& pairs) {
  return pairs.is_object() && count_at(pairs, "total") > count_at(pairs, "set_aside");
}

void sum_evidence(const std::vector<const Json*>& results, Verdict at_best, Json& merged) {
  merged["cases"] = summed_cases(results, at_best);
  merged["evidence"] = Json::object();
  for (const Json* result : results) {
    add_counts(merged["evidence"], result->value("evidence", Json::object()));
  }
}

}  // namespace atomverify::saved
