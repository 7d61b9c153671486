#include "proof/proof.hpp"

#include <fmt/ranges.h>

#include "findings/wording.hpp"

namespace atomverify {
namespace {

/// By C++ name where the sizes alone would not tell them apart.
std::string types_text(const Entries& entries, const EntrySet& entry_set) {
  const std::set<Label> types = labels_of(entries, entry_set, type_label);
  std::set<std::string> cxx_types;
  for (const EntryIndex index : entry_set) {
    cxx_types.insert(entries.at(index).cxx_type);
  }
  return types.size() == cxx_types.size() ? list_names(types, " with ")
                                          : fmt::format("{}", fmt::join(cxx_types, " with "));
}

std::string claim(const Entries& entries, const Finding& finding) {
  const Witness& witness = finding.witness;
  const EntrySet entry_set = blamed_in(witness);
  std::vector<std::string> names;
  for (const Label& operation : labels_of(entries, entry_set, operation_label)) {
    names.emplace_back(name_of(operation));
  }
  const std::string who = in_words(names);
  const auto verb = [&](const char* one, const char* many) {
    return who + (names.size() == 1 ? one : many);
  };
  switch (witness.kind) {
    case FindingKind::wrong_result: return verb(" is", " are") + " wrong on one thread";
    case FindingKind::neighbour_damaged:
      return witness.scenario.setting.site && witness.scenario.threads() > 1
                 ? verb(" is", " are") + " upset by a call on another cell"
                 : verb(" damages", " damage") + " neighbouring bytes";
    case FindingKind::never_succeeds: return who + " never succeeds";
    case FindingKind::crash:
      return verb(" crashes", " crash") + (witness.scenario.threads() > 1 ? " in a race" : "");
    case FindingKind::hang: return verb(" does", " do") + " not return";
    case FindingKind::deadlock:
      return who + (names.size() == 1 ? " deadlocks with itself" : " deadlock");
    case FindingKind::data_race: return verb(" has", " have") + " a data race";
    case FindingKind::requirement:
      return fmt::format("{} does not have {}={}", who, name_of(witness.unmet->required.policy),
                         name_of(witness.unmet->required.side));
    case FindingKind::weak_order: return weak_order_headline(entries, witness);
    case FindingKind::not_atomic: break;
  }
  if (names.size() > 1) {
    return who + " are not atomic with each other";
  }
  if (finding.weakest == Case::types_mixed) {
    return who + " is not atomic across types";
  }
  return entry_set.size() > 1 ? "the forms of " + who + " are not atomic with each other"
                              : who + " is not atomic with itself";
}

std::string table_text(const Witness& witness, const Notation& notation) {
  const Scenario& scenario = witness.scenario;
  std::vector<std::vector<std::string>> columns;
  std::size_t rows = 0;
  std::size_t width = 0;
  for (std::size_t i = 0; i < scenario.steps.size(); ++i) {
    const Step& step = scenario.steps[i];
    if (step.thread == columns.size()) {
      columns.push_back({fmt::format("thread {}", step.thread)});
    }
    columns.back().push_back(witness.outcome ? notation.call(step, witness.outcome->replies[i])
                                             : notation.call(step));
    rows = std::max(rows, columns.back().size());
    width = std::max({width, columns.back().front().size(), columns.back().back().size()});
  }
  if (witness.series_proof) {
    columns.back().pop_back();
    std::ranges::move(series_column(scenario, *witness.series_proof, notation),
                      std::back_inserter(columns.back()));
    rows = columns.back().size();
  }
  const std::string legend = notation.memory_legend();
  std::string text = fmt::format("  initial {}{}\n", notation.memory(scenario.initial),
                                 legend.empty() ? "" : "   (" + legend + ")");
  for (std::size_t row = columns.size() == 1 ? 1 : 0; row < rows; ++row) {
    std::string line = "  ";
    for (const auto& column : columns) {
      line += fmt::format("{:<{}}", row < column.size() ? column[row] : "", width + 4);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  if (witness.outcome) {
    text += fmt::format("  final {}{}\n", legend.empty() ? "" : "  ",
                        notation.memory(witness.outcome->final));
  }
  return text;
}

/// A step's name, with as much more as it takes to tell it from the others.
std::string label(const Scenario& scenario, const Step& step, const Notation& notation) {
  const auto alike = [&](auto text_of) {
    return std::ranges::count_if(scenario.steps,
                                 [&](const Step& each) { return text_of(each) == text_of(step); });
  };
  if (alike([&](const Step& each) { return notation.name(each); }) == 1) {
    return notation.name(step);
  }
  if (alike([&](const Step& each) { return notation.call(each); }) == 1) {
    return notation.call(step);
  }
  return fmt::format("thread {}'s {}", step.thread, notation.call(step));
}

std::string difference(const Scenario& scenario, const Outcome& seen, const SerialRun& run,
                       const Notation& notation) {
  std::string text;
  for (const std::size_t i : run.order) {
    if (run.outcome.replies[i] != seen.replies[i]) {
      const Step& step = scenario.steps[i];
      text = fmt::format("{} would return {}, ", label(scenario, step, notation),
                         notation.reply(step, run.outcome.replies[i]));
      break;
    }
  }
  return text + "final " + notation.memory(run.outcome.final);
}

/// How the adapter could be put right, if the library is as its makers meant it.
std::string misreading_text(const Misreading& reading, const Step& step, const Notation& notation) {
  std::string remedy;
  if (reading.mechanism == Mechanism::returns_new) {
    remedy =
        "it returns the new value.\nIf it is meant to, put atomverify::returns_new after the "
        "lambda";
  } else if (reading.mechanism == Mechanism::returns_old) {
    remedy = "it returns the old value.\nIf it is meant to, take atomverify::returns_new away";
  } else if (reading.mechanism == Mechanism::operands_swapped) {
    remedy =
        "its operands are swapped.\nThe lambda gets the expected value first, then the desired one";
  } else {
    const std::string limit =
        reading.limit ? notation.value(step.type, *reading.limit) : "its operand";
    remedy = fmt::format(
        "it is a counter that {}.\nIf it is meant to be, list it as ops.{}{}",
        reading.mechanism == Mechanism::wraps ? "wraps at " + limit : "does not wrap",
        name_of(reading.operation), reading.limit ? ", with the limit as its operand" : "");
  }
  return fmt::format("\nEvery call that was tried is right if {}.\n", remedy);
}

std::string refutation(const Witness& witness, const Notation& notation) {
  const Scenario& scenario = witness.scenario;
  const Outcome& seen = witness.outcome.value();
  std::vector<SerialRun> runs = witness.orders;
  if (scenario.threads() == 1) {
    return fmt::format("If it were right: {}\n{}", difference(scenario, seen, runs.at(0), notation),
                       witness.misreading
                           ? misreading_text(*witness.misreading, scenario.steps.front(), notation)
                           : "");
  }
  const bool more = runs.size() > shown_orders;
  runs.resize(std::min(runs.size(), shown_orders));
  std::string text = "No serial order gives this:\n";
  for (const SerialRun& run : runs) {
    std::vector<std::string> labels;
    labels.reserve(run.order.size());
    for (const std::size_t i : run.order) {
      labels.push_back(label(scenario, scenario.steps[i], notation));
    }
    text += fmt::format("  {}   {}\n", fmt::join(labels, ", "),
                        difference(scenario, seen, run, notation));
  }
  return more ? text + "  ... nor does any other order\n" : text;
}

/// To a run of interpreted PTX that has no outcome.
std::string objection_on_gpu(const Witness& witness) {
  if (witness.kind == FindingKind::crash) {
    return fmt::format("The kernel fails: {}.\n", witness.detail);
  }
  const bool awaits_lanes =
      std::ranges::any_of(witness.interleaving->events, [](const NarratedEvent& event) {
        return event.action == AccessKind::wait && event.lanes != 0;
      });
  return awaits_lanes
             ? "The deadlock is certain from here: a lane waits for others of its mask that never "
               "come.\n"
               "If the library needs the whole warp to make the call, mark it "
               "atomverify::whole_warp.\n"
             : "No schedule ends from here: each thread that is left waits or spins for ever.\n";
}

std::string objection(const Witness& witness, const Notation& notation) {
  if (witness.kind == FindingKind::never_succeeds) {
    return fmt::format("It may fail for no reason, but it failed all {} attempts.\n",
                       grouped(witness.rounds));
  }
  if (witness.outcome && std::ranges::any_of(witness.outcome->replies, &Reply::caller_damaged)) {
    return "Other values that the caller held across the call have changed.\n";
  }
  if (witness.series_proof) {
    return series_refutation(witness.scenario, *witness.series_proof, notation);
  }
  if (witness.outcome) {
    return refutation(witness, notation);
  }
  if (witness.race) {
    return fmt::format("ThreadSanitizer: {}.\n", race_text(*witness.race));
  }
  if (witness.interleaving && !witness.interleaving->positions.empty()) {
    return objection_on_gpu(witness);
  }
  if (witness.interleaving && witness.kind != FindingKind::crash) {
    return "No thread can go on: each waits for a lock that is held, or spins on memory that no "
           "other will change.\n";
  }
  return witness.kind == FindingKind::hang
             ? fmt::format("Twice it did not return, the second time within {}.\n", witness.detail)
             : fmt::format("The process ended: {}.\n", witness.detail);
}

/// Empty if all calls are ordinary ones.
std::string call_site_text(const Scenario& scenario) {
  const auto step = std::ranges::find_if(
      scenario.steps, [](const Step& each) { return each.call_site != CallSite::ordinary; });
  switch (step == scenario.steps.end() ? CallSite::ordinary : step->call_site) {
    case CallSite::literal:
      return "The call is inlined, with constants as operands. Look for __builtin_constant_p, or "
             "assembly that takes an immediate.\n";
    case CallSite::repeated:
      return "The call is inlined twice, with the same operands, and this is the second:\n"
             "  call(p, ...); *p = initial; call(p, ...);\n"
             "Look for assembly that changes an input, is not volatile, or does not declare the "
             "cell.\n";
    case CallSite::between_accesses:
      return "The call is inlined between plain accesses, while every register is in use:\n"
             "  *p = initial; call(p, ...); final = *p;\n"
             "Look for assembly that does not declare the cell, or a register that it changes.\n";
    case CallSite::ordinary: break;
  }
  return "";
}

std::string objection(const StormProof& storm_proof, const std::string& value) {
  switch (storm_proof.anomaly) {
    case Anomaly::value_reused:
      return fmt::format("The value {} came to be there {}, but was replaced or found last {}.",
                         value, counted(storm_proof.given, "time"),
                         counted(storm_proof.taken, "time"));
    case Anomaly::value_unreached:
      return fmt::format("No chain of calls leads from the initial value to {}.", value);
    case Anomaly::out_of_order:
      return "No value came twice, so only one order is possible, and it has this thread's later "
             "call first.";
    case Anomaly::wrong_total:
      return fmt::format("In any order these calls would leave {}.", value);
    case Anomaly::wrong_reply: return "Whether this CAS swapped contradicts what it saw.";
    case Anomaly::stray_write: break;
  }
  return "Bytes outside the cell changed.";
}

std::string storm_text(const Entries& entries, const Witness& witness) {
  const StormProof& storm_proof = witness.storm_proof.value();
  // The bytes around a storm's cell matter only if they changed.
  const bool strayed = storm_proof.anomaly == Anomaly::stray_write;
  const Notation notation(entries, witness.scenario,
                          strayed ? std::optional(storm_proof.final) : std::nullopt);
  std::string text = fmt::format(
      "  {} from {} on one address\n  initial {}\n", counted(storm_proof.calls, "call"),
      counted(storm_proof.threads, "thread"), notation.memory(witness.scenario.initial));
  for (const WitnessCall& call : storm_proof.witnesses) {
    text += fmt::format("  thread {}: {}\n", call.thread, notation.call(call.step, call.reply));
  }
  std::string value = notation.value(storm_proof.type, storm_proof.value);
  if (mixes_types(witness.scenario)) {
    value += fmt::format(" ({}@{})", name_of(storm_proof.type), storm_proof.offset);
  }
  return text + fmt::format("  final {}\n\n{}\n", notation.memory(storm_proof.final),
                            objection(storm_proof, value));
}

}  // namespace

std::string headline(const Entries& entries, const Finding& finding) {
  EntrySet typed = blamed_in(finding.witness);
  std::erase_if(typed, [&](EntryIndex each) { return entries.at(each).is_fence(); });
  return claim(entries, finding) + (typed.empty() ? "" : " (" + types_text(entries, typed) + ")");
}

std::string observations_text(const Entries& entries, const Answer& answer) {
  std::string text;
  for (const auto& [scenario, outcome] : answer.shown_by) {
    const Notation notation(entries, scenario);
    text += fmt::format("{}{} on {} left {}", text.empty() ? "" : "; ",
                        notation.call(scenario.steps.front()), notation.memory(scenario.initial),
                        notation.memory(outcome.final));
  }
  return text;
}

std::string argument_text(const Entries& entries, const Witness& witness) {
  if (witness.storm_proof) {
    const Notation notation(entries, witness.scenario);
    return storm_text(entries, witness) + '\n' +
           (witness.interleaving ? interleaving_text(witness, notation) + '\n' : "");
  }
  if (witness.unmet) {
    return fmt::format("  {}\n\nThat is the side '{}'.\n\n",
                       observations_text(entries, witness.unmet->answer),
                       name_of(witness.unmet->answer.side));
  }
  const Notation notation(entries, witness.scenario,
                          witness.outcome ? std::optional(witness.outcome->final) : std::nullopt);
  return fmt::format("{}\n{}{}{}\n{}", table_text(witness, notation),
                     setting_text(witness.scenario, notation),
                     witness.kind == FindingKind::weak_order ? weak_order_text(entries, witness)
                                                             : objection(witness, notation),
                     call_site_text(witness.scenario),
                     witness.interleaving ? interleaving_text(witness, notation) + '\n' : "");
}

}  // namespace atomverify
