#include "campaign/matrix.hpp"
#include "probe/questions.hpp"
#include "report/finding_text.hpp"
#include "report/json_parts.hpp"
#include "report/probe_text.hpp"

namespace atomverify {
namespace {

OrderedJson grid_json(const Entries& entries, const Grid& grid) {
  const auto cell_json = [&](const GridCell& cell) {
    OrderedJson json{{"state", name_of(cell.state())},
                     {"pairs", cell.pairs},
                     {"held", cell.held},
                     {"broken", cell.broken},
                     {"findings", cell.findings}};
    if (cell.witness != nullptr) {
      json["proof"] = proof_text(entries, finding_of(entries, *cell.witness));
    }
    return json;
  };
  return {
      {"labels", array_of(grid.labels, [](const Label& label) { return label.name; })},
      {"cells", array_of(grid.cells, [&](const auto& row) { return array_of(row, cell_json); })}};
}

}  // namespace

OrderedJson matrix_json(const Result& result) {
  const Entries& entries = result.description.entries;
  const Matrix matrix = matrix_of(result);
  std::vector<Case> promised = all_of<Case>();
  std::erase_if(promised, [&](Case each) { return !implies(matrix.promised.strongest, each); });
  const auto group_json = [&](const std::vector<std::size_t>& group) {
    return array_of(group,
                    [&](std::size_t member) { return matrix.operations.labels[member].name; });
  };
  return {{"promised",
           {{"by", matrix.promised.by},
            {"cases", array_of(promised, number_of)},
            {"conditions", matrix.promised.conditions}}},
          {"operations", grid_json(entries, matrix.operations)},
          {"types", grid_json(entries, matrix.types)},
          {"groups", array_of(matrix.groups, group_json)}};
}

OrderedJson probe_json(const Result& result) {
  const auto camp_json = [&](const Camp& camp) {
    return OrderedJson{{"side", name_of(camp.side)},
                       {"entries", entries_json(result.description.entries, camp.entry_set)},
                       {"shown_by", camp.shown_by}};
  };
  return array_of(all_of<Policy>(), [&](Policy policy) {
    return OrderedJson{{"policy", name_of(policy)},
                       {"question", question_of(policy)},
                       {"answers", array_of(camps_of(result, policy), camp_json)}};
  });
}

OrderedJson bench_json(const Result& result) {
  OrderedJson series = OrderedJson::array();
  for (std::optional<EntryIndex> last; const Timing& timing : result.timings) {
    if (std::exchange(last, timing.entry) != timing.entry) {
      series.push_back({{"entry", entry_json(result.description.entries, timing.entry)}});
    }
    series.back()["points"].push_back({{"addresses", timing.addresses},
                                       {"threads", timing.lanes},
                                       {"calls", timing.calls},
                                       {"runs", timing.seconds.size()},
                                       {"median_seconds", timing.median()},
                                       {"min_seconds", timing.seconds.front()},
                                       {"max_seconds", timing.seconds.back()},
                                       {"calls_per_second", timing.calls_per_second()}});
  }
  return series;
}

}  // namespace atomverify
