// The command line.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "cli/typed_options.hpp"
#include "cli/values.hpp"
#include "findings/wording.hpp"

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
  verify replay report.json
  verify matrix --subject lock-table --html page.html
  verify bench --subject cas-loop,exchange-float-add --ops add --types f32)";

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

Words output_options() {
  Words options{write_expect_option};
  std::ranges::transform(doc::formats, std::back_inserter(options), &doc::Format::option);
  return options;
}

void add_output(CLI::App& app, const std::string& option, const char* help, Outputs& outputs) {
  app.add_option_function<std::string>(
         option, [&outputs, option](const std::string& path) { outputs.paths[option] = path; },
         help)
      ->option_text("FILE")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

/// The option's last value, whatever is wrong with the other arguments.
std::optional<std::string> value_among(const Command& arguments, const std::string& option) {
  CLI::App app;
  app.allow_extras()->ignore_case()->set_help_flag();
  std::optional<std::string> value;
  add_value(app, option, value, "", "");
  try {
    app.parse(Words(arguments.rbegin(), arguments.rend() - 1));
  } catch (const CLI::ParseError&) {
    return value;
  }
  return value;
}

void declare_options(CLI::App& app, Typed& typed, Invocation& invocation) {
  app.option_defaults()->group("What to test");
  add_list(app, "--case", typed.cases, "1|2|3|4|all", "The contract (default: 4)");
  add_list(app, "--backend", typed.backends, "LIST",
           list_names(all_of<Backend>()) + " or all (default: omp)");
  add_list(app, "--subject", typed.subjects, "NAME",
           "A built-in implementation (default: the backend's native one)");
  add_list(app, "--ops", typed.operations, "LIST", "Only these operations, such as add,min");
  add_list(app, "--types", typed.types, "LIST", "Only these types, such as i32,f64");
  add_list(app, "--require", typed.requirements, "POLICY=SIDE",
           "Make a side that probe reports binding, such as subnormals=kept");
  add_value(app, "--expect", typed.expect, "FILE", "Known findings, which do not fail the run");

  app.option_defaults()->group("Your own implementation");
  add_list(app, "--adapter", typed.adapters, "FILE", "The adapter, compiled on the spot");
  add_list(app, "-I", typed.build.include_folders, "DIR", "Search this folder for headers");
  add_list(app, "-D", typed.build.definitions, "NAME[=VALUE]", "Define a macro");
  add_list(app, "--source", typed.build.sources, "FILE", "Compile and link this file too");
  add_value(app, "--compiler", typed.build.compiler, "PATH",
            "The host compiler (default: $CXX, or c++)");
  add_list(app, "--flags", typed.flags, "\"...\"", "More flags and libraries; they come last");
  add_list(app, "--module", typed.modules, "FILE", "An adapter that your own build has compiled");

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
  add_value(app, "--memory-model", typed.memory_model, "sc|native|c++",
            "Which reads may be stale (default: native; c++ for device code)");
  add_value(app, "--time", typed.time, "TIME",
            "Time to search: 500ms, 5s, 2m (default: grows with the pairs)");
  add_value(app, "--patience", typed.patience, "TIME",
            "More time, while evidence is short (default: 60s)");
  add_value(app, "--threads", typed.threads, "N", "Default: the cores that this process may use");
  add_value(app, "--seed", typed.seed, "N", "Default: a fresh one, always printed");
  add_value(app, "--shard", typed.shard, "I/N|auto",
            "This process's part of a campaign; auto asks Slurm or MPI");
  add_value(app, "--items", typed.items, "N",
            "Calls in each run of bench (default: 262144; 1048576 on a device)");

  app.option_defaults()->group("Reports");
  for (const doc::Format& format : doc::formats) {
    add_output(app, format.option, format.help, invocation.outputs);
  }
  add_output(app, write_expect_option, "Write the findings as a file for --expect",
             invocation.outputs);
  app.add_flag("--all-findings", invocation.all_findings,
               "Print every proof, not only one for each of the first five causes");
  app.add_flag("--details", invocation.details, "Print all the counts that a verdict rests on");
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

void accept_outputs(const Typed& typed, Invocation& invocation) {
  Outputs& outputs = invocation.outputs;
  if (typed.shard) {
    outputs.number_for(std::to_string(parse_shard(*typed.shard).index),
                       normalised(*typed.shard) == "auto");
  }
  Words inputs = invocation.inputs;
  for (const Words& more : {typed.build.sources, typed.adapters, typed.modules}) {
    inputs.insert(inputs.end(), more.begin(), more.end());
  }
  outputs.check(inputs);
  // The file of expectations may be brought up to date, but nothing else may take its place.
  Outputs reports = outputs;
  const auto own = reports.paths.extract(write_expect_option);
  reports.check({typed.expect.value_or("")});
  if (own && std::filesystem::is_regular_file(own.mapped())) {
    outputs.earlier = doc::read_expectations(own.mapped());
  } else if (own && typed.expect) {
    outputs.earlier = doc::read_expectations(*typed.expect);
  }
}

struct Subcommand {
  const char* name;
  const char* summary;
  Verb verb;
  Action action;
  /// For a command that runs a subject, the options that it refuses; for another, those it takes.
  Words options;
  const char* details;
};

const std::vector<Subcommand> subcommands{
    {"list", "Show the backends, built-in subjects, operations and types", Verb::list, {}, {}, ""},
    {"init",
     "Write a starter adapter for a header",
     Verb::init,
     {},
     {"-I", "-D", "--source", "--compiler", "--flags", "--backend", "--arch"},
     "Takes -I, -D, --source, --compiler, --flags, --backend and --arch as the gate does.\n"
     "Guesses the operations from their names, and lists those that agree on one thread."},
    {"replay",
     "Run a report's witnesses again",
     Verb::report,
     Action::replay,
     {"--case", "--ops", "--types", "--engine", "--fail-on-race", "--device", "--memory", "--scope",
      "--require", "--expect", "--write-expect", "--shard", "--items"},
     "Takes --time, --patience, --seed and the report options as the gate does.\n"
     "Builds the adapter as the report says, unless --adapter or --subject names another."},
    {"matrix",
     "Show which cases hold, and which operations and types may meet",
     Verb::report,
     Action::matrix,
     {"--case", "--expect", "--write-expect", "--shard", "--items"},
     "Takes the gate's options, and runs all four cases."},
    {"probe",
     "Show what the subject does where platforms may differ",
     Verb::report,
     Action::probe,
     {"--case", "--engine", "--fail-on-race", "--expect", "--write-expect", "--shard", "--items"},
     "Takes the gate's options for the subject and the reports. On a device it asks each kind of "
     "memory."},
    {"bench",
     "Time operations, from one shared address to none shared",
     Verb::report,
     Action::bench,
     {"--expect", "--write-expect", "--shard"},
     "Takes the gate's options, --items, and several subjects: --subject a,b --adapter c.cpp "
     "--adapter d.cpp.\n"
     "Each is gated first, on all its operations of the types chosen."},
    {"diff",
     "Show what changed between two reports",
     Verb::report,
     Action::diff,
     {"--json"},
     "Takes --json. Exits with 0 if the results are the same, and with 1 if not."},
    {"merge", "Make one report and one exit code from shards", Verb::report, Action::merge,
     output_options(), "Takes --json, --junit, --html and --write-expect."}};

void declare_subcommands(CLI::App& app, Invocation& invocation) {
  for (const Subcommand& command : subcommands) {
    app.add_subcommand(command.name, command.summary)->footer(command.details);
  }
  const auto add_files = [&](const char* command, const char* name, const char* help) {
    return app.get_subcommand(command)->add_option(name, invocation.inputs, help)->required();
  };
  add_files("init", "header", "The library's header, after any that must come first");
  add_files("replay", "report", "A report written by --json")->expected(1)->allow_extra_args(false);
  add_files("diff", "reports", "Two reports written by --json")->expected(2);
  add_files("merge", "reports", "Reports written by --json");
  app.get_subcommand("init")
      ->add_option("-o,--output", invocation.starter.adapter, "Default: adapter.cpp; - prints it")
      ->option_text("FILE");
}

void refuse_unfit_options(const Typed& typed, const Subcommand& command) {
  Words unfit = command.options;
  if (command.verb != Verb::report || command.action == Action::merge ||
      command.action == Action::diff) {
    unfit.assign(typed.given.begin(), typed.given.end());
    std::erase_if(unfit, [&](const std::string& name) {
      return name == "--seed" || std::ranges::count(command.options, name) > 0;
    });
  }
  typed.refuse(unfit, fmt::format("does not apply to {}", command.name));
}

}  // namespace

Outputs outputs_despite_errors(const Command& arguments) {
  Outputs outputs;
  Words others = arguments;
  for (const doc::Format& format : doc::formats) {
    const auto path = value_among(arguments, format.option);
    if (path && !path->empty() && !path->starts_with("--")) {
      outputs.paths[format.option] = *path;
      const auto own = std::ranges::find_if(others, [&](const std::string& word) {
        return word == path || word.ends_with('=' + *path);
      });
      others.erase(own, own == others.end() ? own : own + 1);
    }
  }
  if (const auto shard = value_among(arguments, "--shard")) {
    if (const auto number = shard_number(*shard)) {
      outputs.number_for(*number, normalised(*shard) == "auto");
    }
  }
  // As in `replay --json report.json`, what follows an option may have been meant as an input.
  const bool reads_reports = std::ranges::any_of(arguments, [](const std::string& word) {
    const std::optional<Action> action = named<Action>(normalised(word));
    return action == Action::replay || action == Action::merge || action == Action::diff;
  });
  std::set<std::string> taken;
  std::erase_if(outputs.paths, [&](const auto& each) {
    const std::string& path = each.second;
    std::error_code unknown;
    return (reads_reports && std::filesystem::is_regular_file(path, unknown)) ||
           !taken.insert(path).second || path.find("{shard}") != std::string::npos ||
           std::ranges::any_of(others, [&](const std::string& word) {
             return is_same_file(path, word) || is_same_file(path, word.substr(word.find('=') + 1));
           });
  });
  return outputs;
}

void parse_command_line(const Command& arguments, Invocation& invocation) {
  CLI::App app(introduction, "verify");
  app.footer(epilogue);
  app.allow_extras()->fallthrough()->ignore_case()->require_subcommand(0, 1);
  app.get_formatter()->column_width(24);
  app.set_version_flag("--version", "atomverify " ATOMVERIFY_VERSION);
  declare_subcommands(app, invocation);
  Typed typed;
  declare_options(app, typed, invocation);

  try {
    app.parse(Words(arguments.rbegin(), arguments.rend() - 1));
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    invocation = {.verb = Verb::print, .text = text.str()};
    return;
  } catch (const CLI::ParseError& error) {
    throw Error("{}; see verify --help", error.what());
  }
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() > 0) {
      typed.given.insert(option->get_name());
    }
  }
  const auto command = std::ranges::find_if(
      subcommands, [&](const Subcommand& each) { return app.got_subcommand(each.name); });
  const bool is_gate = command == subcommands.end();
  invocation.verb = is_gate ? Verb::report : command->verb;
  invocation.request.action = is_gate ? Action::gate : command->action;
  if (invocation.verb == Verb::list) {
    typed.refuse(output_options(), "does not apply to list");
  }
  if (const Words extras = app.remaining(true); !extras.empty()) {
    refuse_extra(app, extras.front());
  }
  if (is_gate) {
    typed.refuse({"--items"}, "applies only to bench");
  } else if (command->verb != Verb::list) {
    refuse_unfit_options(typed, *command);
  }
  if (invocation.verb == Verb::init) {
    invocation.starter.headers = invocation.inputs;
    choose_starter_build(typed, invocation.starter);
    return;
  }
  accept_outputs(typed, invocation);
  invocation.request = request_from(typed, invocation.request.action);
}

}  // namespace atomverify
