// Whatever the compiler or the linker blames is dropped, and the rest is built again. A build that
// fails ends before code is generated, so it costs a fraction of one that succeeds.
#include "starter/trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstring>

#include "adapter/build.hpp"
#include "adapter/build_error.hpp"
#include "adapter/tool.hpp"
#include "system/environment.hpp"
#include "system/files.hpp"

namespace atomverify::starter {
namespace {

/// Each trial has this and its number as the name of its struct and of its pretended file.
constexpr std::string_view trial_prefix = "atomverify_trial_";

/// A template's error is told only for the first trial that reaches it, and so may take several.
constexpr int max_builds = 16;

using Numbers = std::set<std::size_t>;

std::string source_of(const Trial& trial, std::size_t number) {
  const auto type_of = [&](const std::string& text) {
    return text.empty() ? "::atomverify::starter::Unknown"
                        : boost::replace_all_copy(text, "$T", trial.type);
  };
  // A statement expression takes a macro that is a statement, as well as one that has a value.
  return fmt::format(
      R"(#line 1 "{name}"
struct {name} {{
  template <class AtomverifyCell, class AtomverifyValue>
  static auto call(AtomverifyCell* p, AtomverifyValue& {first}, AtomverifyValue& desired) {{
    return ({{ {call}; }});
  }}
}};
constexpr auto {name}_row =
    ::atomverify::starter::trial_of<{name}, {cell}, {value}, {operand}>({samples});
)",
      fmt::arg("name", fmt::format("{}{}", trial_prefix, number)),
      fmt::arg("first", is_cas(trial.guess->meaning.operation) ? "expected" : "v"),
      fmt::arg("call", spelled(trial, trial.type, "p")),
      fmt::arg("cell", type_of(trial.call->cell)), fmt::arg("value", type_of(trial.call->value)),
      fmt::arg("operand", type_of(trial.call->operand)),
      fmt::arg("samples", trial.guess->is_macro ? all_samples : small_samples));
}

Numbers blamed_by(const std::string& diagnostics) {
  Numbers blamed;
  for (auto at = diagnostics.find(trial_prefix); at != std::string::npos;
       at = diagnostics.find(trial_prefix, at + 1)) {
    char* end = nullptr;
    const std::size_t number = std::strtoul(&diagnostics[at + trial_prefix.size()], &end, 10);
    // As a file's name it is followed by a line, and as a template argument by the next one.
    if (*end == ':' || *end == ',') {
      blamed.insert(number);
    }
  }
  return blamed;
}

class TrialProgram {
 public:
  TrialProgram(std::vector<Trial>& trials, std::size_t first, const Library& library)
      : trials_(trials), library_(library) {
    for (std::size_t number = first; number < trials.size(); ++number) {
      remaining_.insert(number);
    }
  }

  void run() {
    for (int builds = 1; !remaining_.empty(); ++builds) {
      try {
        take_records(build());
        return;
      } catch (const BuildError& error) {
        if (!drop_blamed(error.diagnostics) || builds == max_builds) {
          throw Error("the program that tries the guesses does not build\n{}",
                      describe_diagnostics(error.diagnostics));
        }
      }
    }
  }

 private:
  Module build() {
    std::string source = "#include <atomverify/starter/trial.hpp>\n" + library_.includes();
    std::string rows;
    for (const std::size_t number : remaining_) {
      source += source_of(trials_[number], number);
      rows += fmt::format("&{}{}_row,\n", trial_prefix, number);
    }
    source += fmt::format(R"(#line 1 "main"
int main(int, char** atomverify_arguments) {{
  static const ::atomverify::starter::Trial* const atomverify_rows[] = {{{} nullptr}};
  return ::atomverify::starter::run_trials(atomverify_rows, atomverify_arguments[1]);
}}
)",
                          rows);
    BuildTarget target = library_.target;
    target.is_program = true;
    return build_adapter(library_.options_for(source, scratch_.path() / "trials.cpp"), target);
  }

  /// False if there is nothing to drop.
  bool drop_blamed(const std::string& diagnostics) {
    const Words undefined = undefined_symbols(diagnostics);
    const Numbers blamed = blamed_by(diagnostics);
    Numbers kept;
    for (const std::size_t number : remaining_) {
      Trial& trial = trials_[number];
      // The assembler names no trial. What it refuses is most likely an unusual type.
      const bool is_usual = trial.type.empty() || trial.type == "int" || trial.type == "unsigned";
      if (blamed.empty() ? undefined.empty() && is_usual : !blamed.contains(number)) {
        kept.insert(number);
      } else if (!undefined.empty()) {
        trial.undefined = undefined.front();
        trial.outcome = Disagreement{
            "it needs a definition; give init the library by --source or --flags", false};
      }
    }
    return std::exchange(remaining_, kept).size() > kept.size();
  }

  void take_records(const Module& program) {
    const std::filesystem::path path = scratch_.path() / "records";
    const ToolOutput output = Tool({.command = {program.path, path},
                                    .log = scratch_.path() / "log",
                                    .environment = program.environment})
                                  .finish();
    const std::string bytes = read_file(path);
    if (!output.status.succeeded() || bytes.size() != remaining_.size() * sizeof(Record)) {
      throw Error("the program that tries the guesses failed: {}\n{:.2000}",
                  output.status.describe(), output.errors);
    }
    std::size_t offset = 0;
    for (const std::size_t number : remaining_) {
      Record record{};
      std::memcpy(&record, &bytes[std::exchange(offset, offset + sizeof(Record))], sizeof(Record));
      Trial& trial = trials_[number];
      trial.type = record.fit == Fit::fits ? record.cxx_type : trial.type;
      trial.wrapped = record.wrapped;
      trial.returns_value = record.result_kind == ResultKind::value;
      std::visit([&](const auto& outcome) { trial.outcome = outcome; },
                 reading_of(*trial.guess, record));
    }
  }

  std::vector<Trial>& trials_;
  const Library& library_;
  Numbers remaining_;
  ScratchFolder scratch_{cache_folder()};
};

void add_trials(const Guess& guess, const Call& call, std::vector<Trial>& trials) {
  for (const std::string& type : call.types) {
    trials.push_back({&guess, &call, type});
  }
}

/// The first of the guess's calls that agrees on some type; null if none does.
const Call* best_call(const Guess& guess, const std::vector<Trial>& trials) {
  const auto agreed = std::ranges::find_if(trials, [&](const Trial& trial) {
    return trial.guess == &guess && std::holds_alternative<Reading>(trial.outcome);
  });
  return agreed == trials.end() ? nullptr : agreed->call;
}

}  // namespace

std::vector<Trial> try_guesses(const std::vector<Guess>& guesses, const Library& library) {
  std::vector<Trial> trials;
  for (const Guess& guess : guesses) {
    add_trials(guess, guess.call, trials);
  }
  TrialProgram(trials, 0, library).run();
  const std::size_t usual = trials.size();
  for (const Guess& guess : guesses) {
    if (best_call(guess, trials) == nullptr) {
      for (const Call& call : guess.other_calls) {
        add_trials(guess, call, trials);
      }
    }
  }
  TrialProgram(trials, usual, library).run();

  std::vector<Trial> kept;
  for (const Guess& guess : guesses) {
    const Call* best = best_call(guess, trials);
    std::ranges::copy_if(trials, std::back_inserter(kept), [&](const Trial& trial) {
      return trial.call == (best == nullptr ? &guess.call : best);
    });
  }
  return kept;
}

std::string spelled(const Trial& trial, const std::string& type, const std::string& pointer,
                    bool desired_first) {
  std::string text = trial.call->text;
  const char* first = is_cas(trial.guess->meaning.operation) ? "expected" : "v";
  boost::replace_all(text, "$p", pointer);
  boost::replace_all(text, "$T", type);
  boost::replace_all(text, desired_first ? "$2" : "$1", first);
  boost::replace_all(text, desired_first ? "$1" : "$2", "desired");
  return text;
}

}  // namespace atomverify::starter
