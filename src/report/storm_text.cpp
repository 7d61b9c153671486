#include "report/storm_text.hpp"

#include <fmt/format.h>

#include "report/notation.hpp"

namespace atomverify {
namespace {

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

}  // namespace

std::string storm_text(const Entries& entries, const Witness& witness) {
  const StormProof& storm_proof = witness.storm_proof.value();
  // The bytes around a storm's cell matter only if they changed.
  const bool strayed = storm_proof.anomaly == Anomaly::stray_write;
  const Notation notation(entries, witness.scenario,
                          strayed ? std::optional(storm_proof.final) : std::nullopt);
  std::string text =
      fmt::format("  {} from {} on one address\n  initial {}\n", counted(storm_proof.calls, "call"),
                  counted(storm_proof.lanes, "thread"), notation.memory(witness.scenario.initial));
  for (const WitnessCall& call : storm_proof.witnesses) {
    text += fmt::format("  thread {}: {}\n", call.lane, notation.call(call.step, call.reply));
  }
  std::string value = notation.value(storm_proof.type, storm_proof.value);
  if (mixes_types(witness.scenario)) {
    value += fmt::format(" ({}@{})", name_of(storm_proof.type), storm_proof.offset);
  }
  return text + fmt::format("  final {}\n\n{}\n", notation.memory(storm_proof.final),
                            objection(storm_proof, value));
}

}  // namespace atomverify
