#include "report/storm_text.hpp"

#include <fmt/format.h>

#include "report/notation.hpp"

namespace atomverify {
namespace {

std::string objection(const Breach& breach, const std::string& value) {
  switch (breach.flaw) {
    case Flaw::value_reused:
      return fmt::format("The value {} came to be there {}, but was replaced or found last {}.",
                         value, counted(breach.given, "time"), counted(breach.taken, "time"));
    case Flaw::value_unreached:
      return fmt::format("No chain of calls leads from the initial value to {}.", value);
    case Flaw::out_of_order:
      return "No value came twice, so only one order is possible, and it has this thread's later "
             "call first.";
    case Flaw::wrong_total: return fmt::format("In any order these calls would leave {}.", value);
    case Flaw::wrong_reply: return "Whether this CAS swapped contradicts what it saw.";
    case Flaw::stray_write: break;
  }
  return "Bytes outside the cell changed.";
}

}  // namespace

std::string storm_text(const Entries& entries, const Defect& defect) {
  const Breach& breach = defect.breach.value();
  // The bytes around a storm's cell matter only if they changed.
  const bool strayed = breach.flaw == Flaw::stray_write;
  const Notation notation(entries, defect.scenario,
                          strayed ? std::optional(breach.final) : std::nullopt);
  std::string text =
      fmt::format("  {} from {} on one address\n  initial {}\n", counted(breach.calls, "call"),
                  counted(breach.lanes, "thread"), notation.memory(defect.scenario.initial));
  for (const WitnessCall& call : breach.witnesses) {
    text += fmt::format("  thread {}: {}\n", call.lane, notation.call(call.step, call.reply));
  }
  std::string value = notation.value(breach.type, breach.value);
  if (mixes_types(defect.scenario)) {
    value += fmt::format(" ({}@{})", name_of(breach.type), breach.offset);
  }
  return text +
         fmt::format("  final {}\n\n{}\n", notation.memory(breach.final), objection(breach, value));
}

}  // namespace atomverify
