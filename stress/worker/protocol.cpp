#include "worker/protocol.hpp"

#include <nlohmann/json.hpp>

using nlohmann::json;

template <>
struct nlohmann::adl_serializer<atomverify::Bits> {
  static void to_json(json& out, atomverify::Bits bits) {
    out = {static_cast<std::uint64_t>(bits), static_cast<std::uint64_t>(bits >> 64)};
  }
  static void from_json(const json& in, atomverify::Bits& bits) {
    bits = (atomverify::Bits{in.at(1).get<std::uint64_t>()} << 64) | in.at(0).get<std::uint64_t>();
  }
};

template <>
struct nlohmann::adl_serializer<atomverify::Seconds> {
  static void to_json(json& out, atomverify::Seconds time) { out = time.count(); }
  static void from_json(const json& in, atomverify::Seconds& time) {
    time = atomverify::Seconds(in.get<double>());
  }
};

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json();
  }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

namespace atomverify {

inline void to_json(json& out, Backend backend) { out = static_cast<std::size_t>(backend); }
inline void from_json(const json& in, Backend& backend) {
  backend = Backend(in.get<std::size_t>());
}

#define ATOMVERIFY_FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE
ATOMVERIFY_FIELDS(Operands, a, b)
ATOMVERIFY_FIELDS(Reply, value, swapped)
ATOMVERIFY_FIELDS(Custom, operation_name, type_name, fields)
ATOMVERIFY_FIELDS(Entry, operation, type, form, cxx_type, file, line, custom)
ATOMVERIFY_FIELDS(Step, entry, operation, type, form, thread, offset, result_unused, operands)
ATOMVERIFY_FIELDS(Scenario, initial, steps)
ATOMVERIFY_FIELDS(Outcome, replies, final)
ATOMVERIFY_FIELDS(WitnessCall, lane, step, reply)
ATOMVERIFY_FIELDS(StormProof, anomaly, lanes, calls, final, type, offset, value, taken, given,
                  witnesses)
ATOMVERIFY_FIELDS(Cell, offset, size)
ATOMVERIFY_FIELDS(Choice, who, kind, which)
ATOMVERIFY_FIELDS(RunSetup, place, stacks_shared)
ATOMVERIFY_FIELDS(Schedule, setup, choices)
ATOMVERIFY_FIELDS(SourceLine, file, line)
ATOMVERIFY_FIELDS(NarratedEvent, step, action, cell, object, before, after, failed, spurious,
                  source)
ATOMVERIFY_FIELDS(Interleaving, schedule, events, fewest_switches)
ATOMVERIFY_FIELDS(RacingAccess, source, action)
ATOMVERIFY_FIELDS(DataRace, accesses, scenario)
ATOMVERIFY_FIELDS(SerialRun, order, outcome)
ATOMVERIFY_FIELDS(Requirement, policy, side)
ATOMVERIFY_FIELDS(Observation, scenario, outcome)
ATOMVERIFY_FIELDS(Answer, policy, side, shown_by)
ATOMVERIFY_FIELDS(Unmet, required, answer)
ATOMVERIFY_FIELDS(Timing, entry, addresses, lanes, calls, seconds)
ATOMVERIFY_FIELDS(Shard, index, count)
ATOMVERIFY_FIELDS(Witness, kind, engine, scenario, outcome, seen, rounds, detail, shrunk,
                  storm_proof, interleaving, race, unmet, orders)
ATOMVERIFY_FIELDS(Candidate, witness)
ATOMVERIFY_FIELDS(NotCovered, engine, entry_set, why)
ATOMVERIFY_FIELDS(Unexercised, what, file, line)
ATOMVERIFY_FIELDS(Shrunk, witness)
ATOMVERIFY_FIELDS(Pair, first, second, relation, offset, weakest)
ATOMVERIFY_FIELDS(Coverage, pairs, held, set_aside, fewest_catches, lacking_examples)
ATOMVERIFY_FIELDS(RaceTotals, scenarios, rounds, operations, control_rounds, control_catches,
                  lost_update_rounds, lost_update_catches, seconds)
ATOMVERIFY_FIELDS(SequentialEvidence, entries_finished, calls)
ATOMVERIFY_FIELDS(StressEvidence, totals, by_case, held)
ATOMVERIFY_FIELDS(StageEvidence, pairs, pairs_exhausted, scenarios)
ATOMVERIFY_FIELDS(ExploreEvidence, by_case, held, stages, threads, schedules, spurious_failures,
                  seconds)
ATOMVERIFY_FIELDS(TsanEvidence, pairs, pairs_watched, scenarios, control_caught)
ATOMVERIFY_FIELDS(StormEvidence, totals, pairs, pairs_stormed, most_calls, most_lanes)
ATOMVERIFY_FIELDS(ReplayEvidence, totals, sufficient, schedules)
ATOMVERIFY_FIELDS(Platform, compiler, threads, parallel, device, architecture, scenarios_per_batch,
                  storm_lanes, most_addresses)
ATOMVERIFY_FIELDS(Description, entries, platform)
ATOMVERIFY_FIELDS(Failure, kind, message)
ATOMVERIFY_FIELDS(DeviceOptions, name, memory, scope)
ATOMVERIFY_FIELDS(Target, backend, module, built_in_module, source, arguments, instrumented,
                  threads, cores, device, one_at_a_time)
ATOMVERIFY_FIELDS(Plan, job, target, seed, entries, cases, known, stalled, budget,
                  budget_once_decided, patience, first_round, overtime, open_ended, itemised, shard,
                  group, tolerance, calls, witness)
#undef ATOMVERIFY_FIELDS

inline void to_json(json& out, const Finished&) { out = nullptr; }
inline void from_json(const json&, Finished&) {}

namespace {

std::string line_of(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

template <std::size_t alternative = 0>
Event event_of(std::size_t index, const json& body) {
  if constexpr (alternative + 1 < std::variant_size_v<Event>) {
    if (index != alternative) {
      return event_of<alternative + 1>(index, body);
    }
  }
  return body.get<std::variant_alternative_t<alternative, Event>>();
}

}  // namespace

std::string encode(const Plan& plan) { return line_of(plan); }

std::string encode(const Event& event) {
  return line_of(
      json::array({event.index(), std::visit([](const auto& body) { return json(body); }, event)}));
}

Plan decode_plan(std::string_view line) { return json::parse(line).get<Plan>(); }

Event decode_event(std::string_view line) {
  const json tagged = json::parse(line);
  return event_of(tagged.at(0).get<std::size_t>(), tagged.at(1));
}

}  // namespace atomverify
