// Makes one result for each backend from the shards of a campaign.

#include "report/merge.hpp"
#include "system/errors.hpp"

namespace atomverify::doc {
namespace {

/// What one shard has to say of one backend.
struct Part {
  const Run* run;
  /// Null if the shard did not get that far.
  const Result* result;

  [[nodiscard]] bool ran() const { return result != nullptr && !result->skipped; }
  [[nodiscard]] bool was_built() const { return ran() && !result->entries.empty(); }
  [[nodiscard]] std::string name() const {
    return fmt::format("Shard {}/{}", run->shard->index, run->shard->count);
  }
};

using Parts = std::vector<Part>;

Parts parts_on(Backend backend, const std::vector<Report>& shards) {
  Parts parts;
  for (const auto& [run, reasons, merged, results] : shards) {
    if (std::ranges::count(results, backend, &Result::backend) > 1) {
      throw Error("cannot merge {}: it has several results on {}", run.file.c_str(),
                  name_of(backend));
    }
    const auto found = std::ranges::find(results, backend, &Result::backend);
    parts.push_back({&run, found == results.end() ? nullptr : &*found});
  }
  return parts;
}

/// The same options can mean another compiler, card or state of the sources on another node.
void require_same_build(const Part& first, const Part& other) {
  const auto build_of = [](const Result& result) {
    return std::map<std::string, std::string>{
        {"compiler", result.compiler},
        {"the device's architecture", result.device.value_or(Device{}).architecture},
        {"sources", result.sources}};
  };
  const auto others = build_of(*other.result);
  for (const auto& [what, value] : build_of(*first.result)) {
    if (value != others.at(what)) {
      throw Error(
          "cannot merge {} with {}: they tested different builds; {} is {:.200} and {:.200}",
          first.run->file.c_str(), other.run->file.c_str(), what, value, others.at(what));
    }
  }
}

/// Why the shards' pairs are not all of the campaign's.
Texts holes_in(const Parts& parts, const std::string& missing) {
  Texts holes = missing.empty() ? Texts{} : Texts{missing};
  for (const Part& part : parts) {
    if (!part.run->is_complete()) {
      holes.push_back(part.name() + " did not finish.");
    } else if (!part.ran() || part.result->verdict == Verdict::unavailable) {
      holes.push_back(part.name() + " did not run this backend.");
    }
  }
  return holes;
}

template <class List, class Same = std::equal_to<>>
void unite(List& list, const auto& more, Same is_same = {}) {
  for (const auto& item : more) {
    if (std::ranges::none_of(list, [&](const auto& held) { return is_same(held, item); })) {
      list.push_back(item);
    }
  }
}

/// Keeps the smaller witness, but first one that is not tolerated, since that fails the run.
void add_finding(Finding other, std::vector<Finding>& findings) {
  const auto kept = std::ranges::find(findings, other.id, &Finding::id);
  if (kept == findings.end()) {
    findings.push_back(std::move(other));
    return;
  }
  const auto bulk = [](const Finding& finding) {
    const Witness& witness = finding.witness;
    std::size_t steps = 0;
    for (const auto& thread : witness.threads) {
      steps += thread.size();
    }
    return std::tuple(finding.expected.has_value(), witness.memory_model(), steps, !witness.shrunk,
                      !witness.interleaving);
  };
  if (bulk(other) < bulk(*kept)) {
    std::swap(other, *kept);
  }
  Entries further;
  for (const Entries& entry_set : other.shown_by) {
    std::ranges::copy_if(entry_set, std::back_inserter(further), [&](const Entry& entry) {
      return std::ranges::none_of(kept->shown_by, [&](const Entries& shown) {
        return std::ranges::count(shown, entry) > 0;
      });
    });
  }
  kept->proof += places_text({further});
  unite(kept->shown_by, other.shown_by);
  if (kept->mechanism == other.mechanism) {
    kept->guards.insert(kept->guards.end(), other.guards.begin(), other.guards.end());
  }
  kept->breaks.merge(other.breaks);
}

void add_case(const CaseVerdict& more, Verdict at_best, std::vector<CaseVerdict>& cases) {
  auto sum = std::ranges::find(cases, more.case_, &CaseVerdict::case_);
  if (sum == cases.end()) {
    sum = cases.insert(sum, {more.case_, at_best});
  }
  sum->verdict = worse(sum->verdict, more.verdict);
  if (more.pairs) {
    sum->pairs = sum->pairs.value_or(Coverage{}) += *more.pairs;
  }
}

void add_part(const Part& part, Verdict at_best, Result& sum) {
  const Result& result = *part.result;
  sum.verdict = worse(sum.verdict, result.verdict);
  sum.interrupted = sum.interrupted || result.interrupted;
  if (result.error && !sum.error) {
    sum.error = part.name() + ": " + *result.error;
  }
  for (const std::string& reason : result.reasons) {
    sum.reasons.push_back(part.name() + ": " + reason);
  }
  unite(sum.engines, result.engines);
  unite(sum.not_covered, result.not_covered);
  unite(sum.orders, result.orders);
  sum.unexercised.insert(result.unexercised.begin(), result.unexercised.end());
  if (result.races) {
    // Shards meet one pair of racing lines through different entries.
    unite(sum.races ? *sum.races : sum.races.emplace(), *result.races,
          [](const Race& a, const Race& b) {
            return std::ranges::is_permutation(a.accesses, b.accesses);
          });
  }
  for (const Finding& finding : result.findings) {
    add_finding(finding, sum.findings);
  }
  unite(sum.warnings, result.warnings,
        [](const Finding& a, const Finding& b) { return a.id == b.id; });
  std::erase_if(sum.gone, [&](const Gone& each) {
    return std::ranges::count(result.gone, each.id, &Gone::id) == 0;
  });
  for (const CaseVerdict& each : result.cases) {
    add_case(each, at_best, sum.cases);
  }
  add_evidence(sum.evidence, result.evidence, Workers::share_the_pairs);
}

/// The rows that hold no counts, and so are as true of the campaign as of a shard.
EvidenceRows caveats_of(const Result& result) {
  const EvidenceRows counted = result.count_rows();
  EvidenceRows rows = result.evidence_text;
  std::erase_if(rows, [&](const EvidenceRow& row) {
    return row.label == "shard" || std::ranges::count(counted, row.label, &EvidenceRow::label) > 0;
  });
  return rows;
}

Result united_result(Parts parts, const std::string& missing) {
  // Its description of the subject and its build stands for all.
  const Part model = std::ranges::max(parts, {}, [](const Part& part) {
    return std::tuple(part.was_built(), part.ran(), part.result != nullptr);
  });
  Result sum = *model.result;
  if (!model.ran()) {
    return sum;
  }
  sum.reasons = holes_in(parts, missing);
  const Verdict at_best = sum.verdict = sum.reasons.empty() ? Verdict::pass : Verdict::inconclusive;
  if (at_best != Verdict::pass) {
    sum.gone.clear();
  }
  sum.error.reset();
  sum.findings.clear();
  sum.cases.clear();
  sum.evidence = {};
  std::erase_if(parts, [](const Part& part) { return !part.ran(); });
  for (const Part& part : parts) {
    if (part.was_built()) {
      require_same_build(model, part);
    }
    add_part(part, at_best, sum);
  }
  sum.evidence_text = sum.count_rows();
  sum.evidence_text.insert(
      sum.evidence_text.begin(),
      {"shards", fmt::format("the counts are of {} of {}", parts.size(), model.run->shard->count)});
  for (const Part& part : parts) {
    unite(sum.evidence_text, caveats_of(*part.result));
  }
  sum.sum_up();
  return sum;
}

}  // namespace

std::vector<Result> united_results(const std::vector<Report>& shards, const std::string& missing) {
  std::vector<Result> results;
  for (const Report& shard : shards) {
    for (const Result& result : shard.results) {
      if (std::ranges::count(results, result.backend, &Result::backend) == 0) {
        results.push_back(united_result(parts_on(result.backend, shards), missing));
      }
    }
  }
  return results;
}

}  // namespace atomverify::doc
