#include "saved/merge_shards.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "saved/merge_evidence.hpp"
#include "saved/merge_findings.hpp"
#include "saved/merge_rows.hpp"
#include "system/errors.hpp"

namespace atomverify::saved {
namespace {

/// What one shard has to say of one backend.
struct Share {
  const Input* shard;
  /// Null if the shard did not get that far.
  const Json* result;

  [[nodiscard]] bool skipped() const {
    return result != nullptr && result->value("skipped", false);
  }
  [[nodiscard]] bool ran() const { return result != nullptr && !skipped(); }
  [[nodiscard]] bool was_built() const { return ran() && !list_at(*result, "entries").empty(); }
  [[nodiscard]] std::string name() const {
    return fmt::format("Shard {}/{}", shard->shard->index, shard->shard->count);
  }
};

using Shares = std::vector<Share>;

Shares shares_of(const Inputs& shards, const std::string& backend) {
  Shares shares;
  for (const Input& shard : shards) {
    const Json::array_t& results = list_at(shard.report, "results");
    const auto is_wanted = [&](const Json& result) { return result.at("backend") == backend; };
    if (std::ranges::count_if(results, is_wanted) > 1) {
      throw Error("{} has several results on {}", shard.file, backend);
    }
    const auto found = std::ranges::find_if(results, is_wanted);
    shares.push_back({&shard, found == results.end() ? nullptr : &*found});
  }
  return shares;
}

/// The same options can mean another compiler, card or state of the sources on another node.
void require_same_build(const Share& first, const Share& other) {
  for (const char* field : {"/compiler", "/device/architecture", "/sources"}) {
    const std::string a = first.result->value(Json::json_pointer(field), "");
    const std::string b = other.result->value(Json::json_pointer(field), "");
    if (a != b) {
      throw Error("{} and {} tested different builds: {} is {} and {}", first.shard->file,
                  other.shard->file, field + 1, a, b);
    }
  }
}

/// The share whose description of the subject and its build stands for all.
const Share& leading_share(const Shares& shares) {
  const Share& lead = *std::ranges::max_element(shares, {}, [](const Share& share) {
    return std::tuple(share.was_built(), share.ran(), share.result != nullptr);
  });
  for (const Share& share : shares) {
    if (share.was_built()) {
      require_same_build(lead, share);
    }
  }
  return lead;
}

/// Why the shards' pairs are not all of the campaign's.
Json::array_t holes_in(const Shares& shares, const std::string& missing) {
  Json::array_t holes;
  if (!missing.empty()) {
    holes.emplace_back(missing);
  }
  for (const Share& share : shares) {
    if (!share.shard->complete) {
      holes.emplace_back(share.name() + " did not finish.");
    } else if (!share.ran() || verdict_of(*share.result) == Verdict::unavailable) {
      holes.emplace_back(share.name() + " did not run this backend.");
    }
  }
  return holes;
}

void absorb_share(const Share& share, Json& merged) {
  const Json& result = *share.result;
  merged["verdict"] = name_of(worse(verdict_of(merged), verdict_of(result)));
  merged["interrupted"] = merged.value("interrupted", false) || result.value("interrupted", false);
  if (result.contains("error") && !merged.contains("error")) {
    merged["error"] = share.name() + ": " + text_at(result, "error");
  }
  for (const Json& reason : list_at(result, "reasons")) {
    merged["reasons"].push_back(share.name() + ": " + reason.get<std::string>());
  }
  for (const char* field : {"engines", "not_covered"}) {
    unite_at(merged, field, list_at(result, field));
  }
  // Shards meet one pair of racing lines through different entries.
  for (const Json& race : list_at(result, "races")) {
    if (std::ranges::none_of(list_at(merged, "races"), [&](const Json& held) {
          return std::ranges::is_permutation(list_at(held, "accesses"), list_at(race, "accesses"));
        })) {
      merged["races"].push_back(race);
    }
  }
}

Json united_result(const Shares& shares, const std::string& missing) {
  Json merged = *leading_share(shares).result;
  if (std::ranges::none_of(shares, &Share::ran)) {
    return merged;
  }
  const Json::array_t holes = holes_in(shares, missing);
  const Verdict at_best = holes.empty() ? Verdict::pass : Verdict::inconclusive;
  merged.update({{"verdict", name_of(at_best)}, {"reasons", holes}});
  merged.erase("error");
  merged.erase("gone");
  std::vector<const Json*> results;
  for (const Share& share : shares) {
    if (share.ran()) {
      absorb_share(share, merged);
      results.push_back(share.result);
    }
  }
  merged["findings"] = united_findings(results);
  if (Json gone = gone_from_all(results); holes.empty() && !gone.empty()) {
    merged["gone"] = std::move(gone);
  }
  sum_evidence(results, at_best, merged);
  word_evidence(results, shares.front().shard->shard->count, merged);
  return merged;
}

}  // namespace

Json united_results(const Inputs& shards) {
  std::vector<std::string> backends;
  for (const Input& shard : shards) {
    for (const Json& result : list_at(shard.report, "results")) {
      if (std::string backend = result.at("backend"); std::ranges::count(backends, backend) == 0) {
        backends.push_back(std::move(backend));
      }
    }
  }
  Json results = Json::array();
  for (const std::string& backend : backends) {
    results.push_back(united_result(shares_of(shards, backend), missing_shards(shards)));
  }
  return results;
}

}  // namespace atomverify::saved
