#include "campaign/matrix.hpp"

#include <map>
#include <numeric>

namespace atomverify {
namespace {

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
    // Beside the stress engine, exploration is not evidence enough.
    if (result.stress || (result.explore && !result.races_for_real())) {
      for (const Pair& pair : result.stress ? result.stress->held : result.explore->held) {
        held_.emplace(pair.first, pair.second, pair.offset);
      }
    }
  }

  /// Of the pairs that `contract` binds.
  [[nodiscard]] Grid grid(Case contract, Label (*label)(const Entry&)) const {
    const std::set<Label> labels = labels_of(entries_, result_.selected, label);
    Grid grid{{labels.begin(), labels.end()},
              {labels.size(), std::vector<GridCell>(labels.size())}};
    const auto place = [&](EntryIndex entry) {
      return static_cast<std::size_t>(
          std::ranges::lower_bound(grid.labels, label(entries_[entry])) - grid.labels.begin());
    };
    for (const Pair& pair : pairs_to_cover(entries_, result_.selected, contract)) {
      if (pair.relation == Relation::overlapping) {
        const std::size_t row = place(pair.first);
        const std::size_t column = place(pair.second);
        count(pair, grid.cells[row][column]);
        grid.cells[column][row] = grid.cells[row][column];
      }
    }
    return grid;
  }

 private:
  void count(const Pair& pair, GridCell& cell) const {
    ++cell.pairs;
    const EntrySet entry_set = entries_in(pair);
    if (const auto own = broken_.find(entry_set); own != broken_.end() && own->second != nullptr) {
      ++cell.broken;
      cell.findings.insert(finding_id(entries_, *own->second));
      if (cell.witness == nullptr || is_better_proof(*own->second, *cell.witness)) {
        cell.witness = own->second;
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
  const CellState state = grid.cells[first][second].state();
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

CellState GridCell::state() const {
  if (pairs == 0) {
    return CellState::absent;
  }
  if (broken > 0) {
    return CellState::broken;
  }
  return held == pairs ? CellState::held : CellState::no_evidence;
}

Matrix matrix_of(const Result& result) {
  const GridBuilder builder(result);
  Matrix matrix{result.backend->promise, builder.grid(Case::operations_mixed, operation_label),
                builder.grid(Case::types_mixed, type_label)};
  Members sound(matrix.operations.labels.size());
  std::iota(sound.begin(), sound.end(), 0);
  std::erase_if(sound, [&](std::size_t each) { return !may_share(matrix.operations, each, each); });
  add_groups(matrix.operations, {}, sound, {}, matrix.groups);
  std::ranges::sort(matrix.groups);
  return matrix;
}

}  // namespace atomverify
