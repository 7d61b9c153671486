// Which operations, and which types, may meet on one address.

#include <numeric>

#include "campaign/document.hpp"

namespace atomverify {
namespace {

using doc::Grid;

class GridBuilder {
 public:
  explicit GridBuilder(const Result& result)
      : result_(result), entries_(result.description.entries) {
    for (const Witness& witness : result.witnesses) {
      const Witness*& best = broken_[entries_in(witness.scenario)];
      // Damage to a neighbour, a data race and a side taken say nothing of meeting on one address.
      const bool counts = breaks_atomicity(witness) &&
                          (witness.scenario.threads() == 1 || has_contention(witness.scenario));
      best = counts && (best == nullptr || is_better_proof(witness, *best)) ? &witness : best;
    }
    const auto leader = leader_of(result.engines);
    if (const auto pairs = leader ? result.pairs.find(*leader) : result.pairs.end();
        pairs != result.pairs.end()) {
      for (const Pair& pair : pairs->second.held) {
        held_.emplace(pair.first, pair.second, pair.offset);
      }
    }
  }

  /// Of the pairs that `contract` binds.
  [[nodiscard]] Grid grid(Case contract, Label (*label)(const Entry&)) const {
    const EntrySet paired = forming_pairs(entries_, result_.selected);
    const std::set<Label> labels = labels_of(entries_, paired, label);
    Grid grid{{}, {labels.size(), std::vector<doc::Cell>(labels.size())}};
    std::ranges::transform(labels, std::back_inserter(grid.labels), &Label::name);
    const auto place = [&](EntryIndex entry) {
      return static_cast<std::size_t>(
          std::distance(labels.begin(), labels.find(label(entries_[entry]))));
    };
    std::map<std::pair<std::size_t, std::size_t>, std::vector<Pair>> by_cell;
    for (const Pair& pair : pairs_to_cover(entries_, paired, contract)) {
      if (pair.relation == Relation::overlapping) {
        by_cell[std::minmax({place(pair.first), place(pair.second)})].push_back(pair);
      }
    }
    for (const auto& [at, pairs] : by_cell) {
      grid.cells[at.first][at.second] = grid.cells[at.second][at.first] = cell_of(pairs);
    }
    return grid;
  }

 private:
  [[nodiscard]] doc::Cell cell_of(const std::vector<Pair>& pairs) const {
    doc::Cell cell{.pairs = pairs.size()};
    const Witness* smallest = nullptr;
    for (const Pair& pair : pairs) {
      count(pair, cell, smallest);
    }
    cell.state = cell.held == cell.pairs ? CellState::held : CellState::no_evidence;
    if (smallest != nullptr) {
      cell.state = CellState::broken;
      cell.proof = proof_text(entries_, finding_of(entries_, *smallest));
    }
    return cell;
  }

  void count(const Pair& pair, doc::Cell& cell, const Witness*& smallest) const {
    const EntrySet entry_set = entries_in(pair);
    if (const auto own = broken_.find(entry_set); own != broken_.end() && own->second != nullptr) {
      ++cell.broken;
      cell.findings.insert(finding_id(entries_, *own->second));
      if (smallest == nullptr || is_better_proof(*own->second, *smallest)) {
        smallest = own->second;
      }
    } else if (held_.contains({pair.first, pair.second, pair.offset})) {
      ++cell.held;
    } else {
      for (const Finding& finding : result_.findings) {
        if (std::ranges::any_of(finding.entry_sets, [&](const EntrySet& part) {
              return std::ranges::includes(entry_set, part);
            })) {
          cell.findings.insert(finding.id);
        }
      }
    }
  }

  const Result& result_;
  const Entries& entries_;
  std::map<EntrySet, const Witness*> broken_;
  std::set<std::tuple<EntryIndex, EntryIndex, int>> held_;
};

using Members = std::vector<std::size_t>;

/// Operations that have no type in common cannot meet, and so do not clash.
bool may_share(const Grid& grid, std::size_t first, std::size_t second) {
  const CellState state = grid.cells[first][second].state;
  return state == CellState::held || state == CellState::absent;
}

/// Bron and Kerbosch's search for maximal cliques, with a pivot.
void add_groups(const Grid& grid, const Members& group, Members candidates, Members passed,
                std::vector<Members>& groups) {
  if (candidates.empty()) {
    if (passed.empty() && !group.empty()) {
      groups.push_back(group);
      std::ranges::sort(groups.back());
    }
    return;
  }
  const std::size_t pivot = passed.empty() ? candidates.front() : passed.front();
  for (const std::size_t next : Members(candidates)) {
    if (next != pivot && may_share(grid, next, pivot)) {
      continue;
    }
    const auto beside_next = [&](Members members) {
      std::erase_if(members,
                    [&](std::size_t each) { return each == next || !may_share(grid, each, next); });
      return members;
    };
    Members grown = group;
    grown.push_back(next);
    add_groups(grid, grown, beside_next(candidates), beside_next(passed), groups);
    std::erase(candidates, next);
    passed.push_back(next);
  }
}

}  // namespace

doc::Matrix matrix_of(const Result& result) {
  const GridBuilder builder(result);
  const auto& [by, strongest, conditions] = result.backend->promise;
  doc::Matrix matrix{{std::string(by), {}, std::string(conditions)},
                     builder.grid(Case::operations_mixed, operation_label),
                     builder.grid(Case::types_mixed, type_label)};
  for (const Case each : all_of<Case>()) {
    if (implies(strongest, each)) {
      matrix.promised.cases.insert(each);
    }
  }
  Members sound(matrix.operations.labels.size());
  std::iota(sound.begin(), sound.end(), 0);
  std::erase_if(sound, [&](std::size_t each) { return !may_share(matrix.operations, each, each); });
  std::vector<Members> groups;
  add_groups(matrix.operations, {}, sound, {}, groups);
  std::ranges::sort(groups);
  for (const Members& group : groups) {
    std::ranges::transform(group, std::back_inserter(matrix.groups.emplace_back()),
                           [&](std::size_t member) { return matrix.operations.labels[member]; });
  }
  return matrix;
}

}  // namespace atomverify
