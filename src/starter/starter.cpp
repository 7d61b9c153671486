#include "starter/starter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "findings/wording.hpp"
#include "starter/trials.hpp"

namespace atomverify {
namespace starter {
namespace {

constexpr std::string_view skeleton =
    R"(// An adapter for atomverify: one line for each operation that the library offers. Run it with
//   {command}
#include <atomverify/adapter.hpp>

{includes}
// If the library must be set up first:
// ATOMVERIFY_SETUP {{ mylib::initialize(); }}

ATOMVERIFY_ADAPTER(ops) {{
{body}}}
)";

constexpr std::string_view syntax =
    R"(  // A line looks like this, with every type that the operation takes:
  // ops.add<int, double>([](auto* p, auto v) { return mylib::fetch_add(p, v); });
  //
  // A lambda returns the old value, or nothing. If it returns the new value, pass
  // atomverify::returns_new after it. A CAS may return a bool instead: whether it swapped.
  //
  //   add sub mul min max exch bit_and bit_or bit_xor store   [](auto* p, auto v)
  //   inc dec load                                            [](auto* p)
  //   inc_wrap dec_wrap                                       [](auto* p, auto limit)
  //   cas cas_weak                                            [](auto* p, auto expected, auto desired)
)";

constexpr std::size_t line_width = 100;

/// Lines that start with `lead`, broken at spaces.
std::string wrapped(const std::string& lead, const std::string& text) {
  std::string lines;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t room = line_width - lead.size();
    const std::size_t end = std::min(
        rest.size() <= room ? rest.size() : std::min(rest.rfind(' ', room), rest.find(' ', room)),
        rest.size());
    lines += fmt::format("{}{}\n", lead, rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return lines;
}

std::string shown_name(const std::string& name) { return boost::replace_all_copy(name, "$T", "T"); }

/// What follows the list of types.
std::string lambda_for(const Trial& trial, const Reading& reading) {
  const std::string pointer =
      trial.wrapped ? fmt::format("reinterpret_cast<{}*>(p)", trial.call->cell) : "p";
  const std::string call =
      spelled(trial, "std::remove_pointer_t<decltype(p)>", pointer, reading.desired_first);
  std::string body = fmt::format("return {};", call);
  if (reading.result == Result::dropped) {
    body = call + (reading.updates_expected ? "; return expected;" : ";");
  } else if (reading.result == Result::swapped || reading.result == Result::not_swapped) {
    const std::string flag =
        fmt::format("{}static_cast<bool>({})", reading.result == Result::swapped ? "" : "!", call);
    body = reading.updates_expected
               ? fmt::format("return atomverify::cas_result{{{}, expected}};", flag)
               : fmt::format("return {};", flag);
  }
  constexpr std::array operands{"", ", auto v", ", auto expected, auto desired"};
  return fmt::format("[](auto* p{}) {{ {} }}{}",
                     operands.at(static_cast<std::size_t>(operand_count(reading.operation))), body,
                     reading.result == Result::new_value ? ", atomverify::returns_new" : "");
}

/// One line of the adapter.
struct Line {
  std::string name;
  Operation operation{};
  std::string lambda;
  /// What may be a fault.
  std::string doubt;
  bool is_listed = true;
  Words types;

  /// Whether its types get a name of their own.
  [[nodiscard]] bool has_many_types() const { return types.size() > 3; }

  [[nodiscard]] std::string text(const std::string& type_list) const {
    const char* advice = is_listed ? "If that is a fault, make the line say what is meant."
                                   : "If that is a fault, list this line to get its proof.";
    const char* lead = is_listed ? "  " : "  // ";
    const std::string head = fmt::format("{}ops.{}<{}>(", lead, name_of(operation), type_list);
    const bool fits = head.size() + lambda.size() + 2 <= line_width;
    return (doubt.empty() ? "" : wrapped("  // ", fmt::format("CHECK: {}. {}", doubt, advice))) +
           fmt::format("{}{}{});\n", head, fits || !is_listed ? "" : "\n      ", lambda);
  }
};

class AdapterWriter {
 public:
  AdapterWriter(const std::vector<Trial>& trials, Omissions omissions)
      : omissions_(std::move(omissions)) {
    for (const Trial& trial : trials) {
      if (const auto* reading = std::get_if<Reading>(&trial.outcome)) {
        list(trial, *reading);
      }
    }
    const bool none_ran = lines_.empty();
    for (const Trial& trial : trials) {
      if (none_ran && !trial.undefined.empty() && is_plain(trial)) {
        list_untried(trial);
      }
    }
    for (const Trial& trial : trials) {
      if (const auto* disagreement = std::get_if<Disagreement>(&trial.outcome)) {
        leave_out(trial, *disagreement);
      }
    }
    std::ranges::stable_sort(lines_, {}, &Line::operation);
  }

  [[nodiscard]] std::string body() const {
    std::map<Words, std::string> names;
    std::map<std::string, int> uses;
    std::string aliases;
    std::string lines;
    for (const Line& line : lines_) {
      const std::string types = fmt::format("{}", fmt::join(line.types, ", "));
      if (line.has_many_types() && !names.contains(line.types)) {
        const std::string kind = has_any(line.types, {"float", "double"}) ? "Numbers" : "Integers";
        names[line.types] = ++uses[kind] == 1 ? kind : kind + std::to_string(uses[kind]);
        aliases += fmt::format("  using {} = atomverify::types<\n{}", names[line.types],
                               wrapped("      ", types + ">;"));
      }
      lines += line.text(line.has_many_types() ? names[line.types] : types);
    }
    std::string text = aliases + (aliases.empty() ? "" : "\n") + remarks("  // ") + lines;
    for (const auto& [reason, omitted] : omissions_) {
      text += "\n" + wrapped("  // ", fmt::format("Not listed, since {}:", reason)) +
              wrapped("  //   ", fmt::format("{}", fmt::join(omitted, ", ")));
    }
    return shown_name(text) + (text.empty() ? "" : "\n") + std::string(syntax);
  }

  [[nodiscard]] std::string summary(const std::string& file, const std::string& command) const {
    const auto listed = std::ranges::count(lines_, true, &Line::is_listed);
    std::string text =
        fmt::format("Wrote {}, with {}.\n{}", file,
                    listed == 0 ? "no line: nothing was found that acts as an atomic operation"
                                : counted(static_cast<std::uint64_t>(listed), "line"),
                    remarks(""));
    for (const auto& [reason, names] : omissions_) {
      text += fmt::format("Left out {}{}: {}.\n", *names.begin(),
                          names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "",
                          reason);
    }
    return shown_name(text + doubts()) +
           fmt::format("\n{}: {}\n", listed == 0 ? "Add your own lines, then run" : "Now run",
                       command);
  }

 private:
  [[nodiscard]] std::string doubts() const {
    std::string text;
    for (const Line& line : lines_) {
      if (!line.doubt.empty()) {
        text += fmt::format(
            "  {} ({}): {}{}\n", line.name,
            line.has_many_types() ? counted(line.types.size(), "type") : in_words(line.types),
            line.doubt, line.is_listed ? "" : "; not listed");
      }
    }
    return text.empty() ? text
                        : "\nEach of these is a fault unless the library means it. The gate will "
                          "not report it; see CHECK in the adapter.\n" +
                              text;
  }

  [[nodiscard]] std::string remarks(const std::string& lead) const {
    std::string text;
    if (!undefined_.empty()) {
      text +=
          wrapped(lead, fmt::format("No line could be tried, since {} is not defined, so "
                                    "results are not checked. Give init the library by --source "
                                    "or --flags to have them checked.",
                                    undefined_));
    } else if (entries_ > 0) {
      text += wrapped(lead, "Each listed line compiled, and did on one thread what it says.");
    }
    if (!choices_.empty()) {
      text += wrapped(lead, fmt::format("Chosen by their names: {}.", fmt::join(choices_, ", ")));
    }
    return text;
  }

  /// Types whose lines read the same share one. The first of them gives the example of a fault.
  void add(const Trial& trial, Line line) {
    const auto same = std::ranges::find_if(lines_, [&](const Line& other) {
      return other.operation == line.operation && other.lambda == line.lambda &&
             other.is_listed == line.is_listed && other.doubt.empty() == line.doubt.empty();
    });
    line.name = trial.guess->name;
    Words& types = (same == lines_.end() ? lines_.emplace_back(std::move(line)) : *same).types;
    if (const std::string type = trial.type.empty() ? trial.call->cell : trial.type;
        std::ranges::count(types, type) == 0) {
      types.push_back(type);
    }
  }

  void list(const Trial& trial, const Reading& reading) {
    if (++entries_ > max_entries) {
      omissions_["an adapter has no room for more"].insert(trial.guess->name);
      return;
    }
    listed_.insert(trial.guess);
    choices_.insert(trial.guess->choices.begin(), trial.guess->choices.end());
    add(trial, {.operation = reading.operation,
                .lambda = lambda_for(trial, reading),
                .doubt = reading.surprise});
  }

  /// Whether the declaration alone says what the function stores.
  static bool is_plain(const Trial& trial) {
    const Operation operation = trial.guess->meaning.operation;
    return trial.call->cell == trial.call->value && !trial.guess->is_macro &&
           (trial.call->operand.empty() || trial.call->operand == trial.call->cell) &&
           !is_wrapping(operation) && (!is_cas(operation) || trial.guess->names_expected_first);
  }

  void list_untried(const Trial& trial) {
    const Operation operation = trial.guess->meaning.operation;
    undefined_ = trial.undefined;
    list(trial, {operation, operation == Operation::load ? Result::old_value : Result::dropped});
  }

  void leave_out(const Trial& trial, const Disagreement& disagreement) {
    const Guess& guess = *trial.guess;
    const bool is_listed = listed_.contains(&guess);
    if (disagreement.may_be_fault && !(guess.is_macro && is_listed)) {
      const Operation operation = guess.meaning.operation;
      const bool checks_result =
          trial.returns_value && operation != Operation::store && !is_cas(operation);
      const Result result =
          guess.meaning.promised == Form::new_value ? Result::new_value : Result::old_value;
      add(trial,
          {.operation = operation,
           .lambda = lambda_for(trial, {operation, checks_result ? result : Result::dropped}),
           .doubt = disagreement.text,
           .is_listed = false});
    } else if (!is_listed) {
      omissions_[disagreement.text].insert(guess.name);
    } else if (disagreement.may_be_fault || (!trial.undefined.empty() && undefined_.empty())) {
      omissions_[disagreement.may_be_fault ? "the macro compiles for that type, but is wrong on it"
                                           : disagreement.text]
          .insert(fmt::format("{}<{}>", guess.name, trial.type));
    }
  }

  std::vector<Line> lines_;
  Omissions omissions_;
  std::set<const Guess*> listed_;
  std::set<std::string> choices_;
  std::size_t entries_ = 0;
  /// If the lines are untried, a name that kept them from linking.
  std::string undefined_;
};

std::string command_for(const StarterRequest& request, const Library& library) {
  Command command{"verify", "--adapter", request.adapter == "-" ? "adapter.cpp" : request.adapter};
  if (const Backend backend = request.backend.value_or(library.target.backend);
      backend != Backend{}) {
    command.insert(command.end(), {"--backend", std::string(name_of(backend))});
  }
  if (!request.architecture.empty()) {
    command.insert(command.end(), {"--arch", request.architecture});
  }
  std::ranges::move(build_arguments(library.options), std::back_inserter(command));
  return shell_text(command);
}

}  // namespace
}  // namespace starter

Starter write_starter(const StarterRequest& request) {
  const starter::Survey survey = starter::survey(request);
  const starter::AdapterWriter writer(starter::try_guesses(survey.guesses, survey.library),
                                      survey.omissions);
  const std::string command = starter::command_for(request, survey.library);
  const std::filesystem::path folder = std::filesystem::path(request.adapter).parent_path();
  // A line break in an option would end the comment.
  std::string comment = command;
  std::ranges::replace_if(comment, [](char each) { return each == '\n' || each == '\r'; }, ' ');
  return {fmt::format(starter::skeleton, fmt::arg("command", comment),
                      fmt::arg("includes", survey.library.includes(folder.empty() ? "." : folder)),
                      fmt::arg("body", writer.body())),
          writer.summary(request.adapter, command)};
}

}  // namespace atomverify
