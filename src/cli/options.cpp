#include "cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/typed_options.hpp"
#include "cli/values.hpp"
#include "system/files.hpp"

namespace atomverify {
namespace {

constexpr const char* introduction =
    "Races atomic operations on one address, and checks that some serial order explains\n"
    "every outcome. Without a command it runs the gate: does the subject keep the contract?\n";

constexpr const char* epilogue = R"(The four cases say what may meet on one address and stay atomic:

                       same type    types or sizes mixed
    same operation     case 2       case 1
    operations mixed   case 4       case 3

  Case 3 implies 1 and 4, and each of those implies 2. C++, OpenMP and CUDA promise 4.
  A wrong result on one thread, or damage to a neighbouring object, breaks every case.

Exit codes:
  0 pass   1 violation   2 error   3 inconclusive (too little evidence)   4 unavailable

Examples:
  verify --case 4 --backend omp
  verify --subject omp-atomic-and-critical
  verify --adapter my_adapter.cpp -I include --json report.json
  verify replay report.json)";

CLI::Option* add_list(CLI::App& app, const std::string& name, Words& words, const char* kind,
                      const std::string& help) {
  return app.add_option(name, words, help)->option_text(kind)->allow_extra_args(false);
}

template <class Text>
CLI::Option* add_value(CLI::App& app, const std::string& name, Text& text, const char* kind,
                       const std::string& help) {
  return app
      .add_option_function<std::string>(
          name, [&text](const std::string& value) { text = value; }, help)
      ->option_text(kind)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
      ->trigger_on_parse();
}

void declare_options(CLI::App& app, Typed& typed, Invocation& invocation) {
  app.option_defaults()->group("What to test");
  add_list(app, "--case", typed.cases, "1|2|3|4|all", "The contract (default: 4)");
  add_list(app, "--backend", typed.backends, "LIST",
           list_names(all_of<Backend>()) + " or all (default: omp)");
  add_value(app, "--subject", typed.subject, "NAME",
            "A built-in implementation (default: the backend's native one)");
  add_list(app, "--ops", typed.operations, "LIST", "Only these operations, such as add,min");
  add_list(app, "--types", typed.types, "LIST", "Only these types, such as i32,f64");

  app.option_defaults()->group("Your own implementation");
  add_value(app, "--adapter", typed.adapter, "FILE", "The adapter, compiled on the spot");
  add_list(app, "-I", typed.build.include_folders, "DIR", "Search this folder for headers");
  add_list(app, "-D", typed.build.definitions, "NAME[=VALUE]", "Define a macro");
  add_list(app, "--source", typed.build.sources, "FILE", "Compile and link this file too");
  add_value(app, "--compiler", typed.build.compiler, "PATH",
            "The host compiler (default: $CXX, or c++)");
  add_list(app, "--flags", typed.flags, "\"...\"", "More flags and libraries; they come last");
  add_value(app, "--module", typed.module, "FILE", "An adapter that your own build has compiled");

  app.option_defaults()->group("On a device");
  add_value(app, "--device", typed.device, "N|NAME",
            "By number or part of its name (default: the first GPU)");
  add_value(app, "--memory", typed.memory, "KIND",
            list_names(all_of<Memory>()) + " (default: global)");
  add_value(app, "--scope", typed.scope, "SCOPE",
            list_names(all_of<Scope>()) + ": how far apart the contenders are");
  add_value(app, "--arch", typed.architecture, "NAME",
            "Build the adapter for sm_90, gfx90a... (default: the device's)");
  add_value(app, "--device-compiler", typed.build.device_compiler, "PATH",
            "Default: nvcc or hipcc");
  add_list(app, "--device-flags", typed.device_flags, "\"...\"",
           "More flags for nvcc, hipcc or the OpenCL compiler");

  app.option_defaults()->group("How to search");
  add_list(app, "--engine", typed.engines, "LIST",
           list_names(all_of<Engine>()) + " (default: all but tsan)");
  app.add_flag("--fail-on-race", typed.fail_on_race,
               "Run tsan, and count a data race as a violation");
  add_value(app, "--time", typed.time, "TIME",
            "Time to search: 500ms, 5s, 2m (default: grows with the pairs)");
  add_value(app, "--patience", typed.patience, "TIME",
            "More time, while evidence is short (default: 60s)");
  add_value(app, "--threads", typed.threads, "N", "Default: the cores that this process may use");
  add_value(app, "--seed", typed.seed, "N", "Default: a fresh one, always printed");

  app.option_defaults()->group("Reports");
  add_value(app, "--json", typed.json, "FILE",
            "Also write JSON; - writes only JSON, to standard output");
  app.add_flag("--all-findings", invocation.all_findings,
               "Print every proof, not only the first five");
}

[[noreturn]] void refuse_extra(const CLI::App& app, const std::string& word) {
  Words choices;
  if (word.starts_with('-')) {
    for (const CLI::Option* option : app.get_options()) {
      choices.push_back(option->get_name());
    }
    throw Error("unknown option '{}'; choose from: {}", word, fmt::join(choices, ", "));
  }
  for (const CLI::App* command : app.get_subcommands(nullptr)) {
    choices.push_back(command->get_name());
  }
  throw Error("unexpected '{}'; the commands are {}, and lists take commas. See verify --help",
              word, in_words(choices));
}

/// A report must not take the place of something that the run reads.
void accept_report_path(const Typed& typed, Invocation& invocation) {
  if (typed.json && *typed.json != "-") {
    if (typed.json->empty()) {
      throw Error("--json takes a file, or - for standard output");
    }
    Words inputs = typed.build.sources;
    inputs.insert(inputs.end(), {typed.adapter.value_or(""), invocation.report_to_replay});
    for (const std::string& input : inputs) {
      std::error_code missing;
      if (std::filesystem::equivalent(*typed.json, input, missing)) {
        throw Error("--json {} would overwrite an input", *typed.json);
      }
    }
    require_writable(*typed.json);
  }
  invocation.json = typed.json;
}

}  // namespace

void parse_command_line(const Command& arguments, Invocation& invocation) {
  CLI::App app(introduction, "verify");
  app.footer(epilogue);
  app.allow_extras()->fallthrough()->ignore_case()->require_subcommand(0, 1);
  app.get_formatter()->column_width(24);
  app.set_version_flag("--version", "atomverify " ATOMVERIFY_VERSION);
  const CLI::App* list =
      app.add_subcommand("list", "Show the backends, built-in subjects, operations and types");
  CLI::App* replay = app.add_subcommand("replay", "Run a report's witnesses again");
  replay->add_option("report", invocation.report_to_replay, "A report written by --json")
      ->required();
  replay->footer(
      "Takes --time, --patience, --seed, --json and --all-findings as the gate does.\n"
      "Builds the adapter as the report says, unless --adapter or --subject names another.");
  Typed typed;
  declare_options(app, typed, invocation);

  std::optional<std::string> complaint;
  try {
    app.parse(Words(arguments.rbegin(), arguments.rend() - 1));
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    invocation = {.action = Verb::print, .text = text.str()};
    return;
  } catch (const CLI::ParseError& error) {
    complaint = error.what();
  }
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() > 0) {
      typed.given.insert(option->get_name());
    }
  }
  if (*list) {
    invocation.action = Verb::list;
    typed.refuse({"--json"}, "does not apply to list");
  }
  accept_report_path(typed, invocation);
  if (complaint) {
    throw Error("{}; see verify --help", *complaint);
  }
  if (const Words extras = app.remaining(true); !extras.empty()) {
    refuse_extra(app, extras.front());
  }
  if (*replay) {
    invocation.action = Verb::replay;
    typed.refuse({"--case", "--ops", "--types", "--engine", "--fail-on-race", "--device",
                  "--memory", "--scope"},
                 "does not apply to replay: the report decides");
  }
  invocation.request = request_from(typed, invocation.action);
}

}  // namespace atomverify
