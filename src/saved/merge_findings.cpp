#include "saved/merge_findings.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <tuple>

namespace atomverify::saved {
namespace {

/// The least is kept. One that is not tolerated comes first, since it is what fails the run.
auto rank_of(const Json& finding) {
  const Json& witness = finding.at("witness");
  std::size_t steps = 0;
  for (const Json& thread : list_at(witness, "threads")) {
    steps += thread.size();
  }
  return std::tuple(finding.contains("expected"), steps, !witness.value("shrunk", false),
                    !witness.contains("interleaving"));
}

/// A proof ends in the list of the entries that show the fault.
std::string with_places_of(std::string proof, const std::string& other) {
  constexpr std::string_view heading = "Shown by:\n";
  if (const std::size_t start = other.rfind(heading); start != std::string::npos) {
    std::istringstream lines(other.substr(start + heading.size()));
    for (std::string line; std::getline(lines, line);) {
      line += '\n';
      proof += proof.find(line) == std::string::npos ? line : "";
    }
  }
  return proof;
}

void absorb_finding(Json& kept, Json other) {
  if (rank_of(other) < rank_of(kept)) {
    kept.swap(other);
  }
  unite_at(kept, "shown_by", list_at(other, "shown_by"));
  unite_at(kept, "breaks", list_at(other, "breaks"));
  kept["proof"] = with_places_of(text_at(kept, "proof"), text_at(other, "proof"));
}

}  // namespace

Json united_findings(const std::vector<const Json*>& results) {
  Json findings = Json::array();
  std::map<std::string, std::size_t> positions;
  for (const Json* result : results) {
    for (const Json& finding : list_at(*result, "findings")) {
      const auto [position, is_new] = positions.emplace(text_at(finding, "id"), findings.size());
      if (is_new) {
        findings.push_back(finding);
      } else {
        absorb_finding(findings.at(position->second), finding);
      }
    }
  }
  return findings;
}

Json gone_from_all(const std::vector<const Json*>& results) {
  Json::array_t gone = list_at(*results.front(), "gone");
  for (const Json* result : results) {
    std::erase_if(gone, [&](const Json& candidate) {
      return std::ranges::none_of(list_at(*result, "gone"), [&](const Json& each) {
        return each.at("id") == candidate.at("id");
      });
    });
  }
  return gone;
}

}  // namespace atomverify::saved
