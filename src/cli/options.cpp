#include "cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <random>

#include "adapter/build.hpp"
#include "cli/values.hpp"
#include "host/cores.hpp"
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

constexpr std::uint64_t max_thread_option = 1024;

using Words = std::vector<std::string>;

/// The options as typed.
struct Typed {
  Words cases, backends, operations, types, engines, flags, device_flags;
  std::optional<std::string> memory, scope;
  std::string device, architecture;
  std::optional<std::string> subject, adapter, time, patience, threads, seed, json;
  AdapterOptions build;
};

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
           list_names(all_of<Engine>()) + " (default: all)");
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

void refuse_options(const CLI::App& app, const Words& names, std::string_view why) {
  for (const std::string& name : names) {
    if (app.count(name) > 0) {
      throw Error("{} {}", name, why);
    }
  }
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

Subject subject_from(const CLI::App& app, const Typed& typed) {
  if (!typed.adapter) {
    refuse_options(
        app,
        {"-I", "-D", "--source", "--compiler", "--flags", "--device-compiler", "--device-flags"},
        "needs --adapter");
    if (typed.subject && normalised(*typed.subject).empty()) {
      throw Error("--subject takes a name; see verify list");
    }
    return {normalised(typed.subject.value_or("")), std::nullopt};
  }
  refuse_options(app, {"--subject"}, "and --adapter exclude each other");
  AdapterOptions adapter = typed.build;
  adapter.file = *typed.adapter;
  adapter.directory = std::filesystem::current_path();
  adapter.flags = split_words(fmt::format("{}", fmt::join(typed.flags, " ")));
  adapter.device_flags = split_words(fmt::format("{}", fmt::join(typed.device_flags, " ")));
  require_inputs(adapter);
  return {adapter.file, adapter};
}

DeviceOptions device_from(const Typed& typed) {
  DeviceOptions device{.name = typed.device};
  if (typed.scope) {
    device.scope = parse_name<Scope>("scope", *typed.scope);
  }
  if (typed.memory) {
    device.memory = parse_name<Memory>("memory", *typed.memory);
  } else if (device.scope == Scope::system) {
    device.memory = Memory::managed;
  }
  if (device.memory == Memory::shared) {
    if (typed.scope && device.scope != Scope::block) {
      throw Error("shared memory belongs to one block, so --scope can only be block");
    }
    device.scope = Scope::block;
  }
  if (device.scope == Scope::system && device.memory == Memory::global) {
    throw Error(
        "the host cannot reach global memory; with --scope system choose from: managed, pinned");
  }
  return device;
}

std::string architecture_from(const Typed& typed) {
  std::string name = normalised(typed.architecture);
  if (!name.empty() && !name.starts_with("sm_") && !name.starts_with("gfx")) {
    throw Error("unknown architecture '{}'; name one like sm_90 or gfx90a", typed.architecture);
  }
  return name;
}

/// Under `all`, a subject runs wherever it is written for. Named backends must all suit it.
void match_backends(const CLI::App& app, Request& request) {
  const Subject& subject = request.subject;
  const auto unsuited = [&](Backend backend) { return !suits(subject, backend); };
  if (request.any_backend && !std::ranges::all_of(request.backends, unsuited)) {
    std::erase_if(request.backends, unsuited);
  }
  for (const Backend backend : request.backends) {
    if (!subject.adapter) {
      builtin_subject(subject.name, backend);
    } else if (unsuited(backend)) {
      throw Error("{} does not suit --backend {}: opencl takes a .cl adapter, and the others C++",
                  subject.name, name_of(backend));
    }
  }
  if (request.backends.empty()) {
    return;
  }
  const Backend vendor = request.architecture.starts_with("sm_") ? Backend::cuda : Backend::hip;
  if (!request.architecture.empty() && std::ranges::count(request.backends, vendor) == 0) {
    throw Error("--arch {} needs --backend {}", request.architecture, name_of(vendor));
  }
  if (std::ranges::none_of(request.backends, is_device)) {
    refuse_options(app, {"--device", "--memory", "--scope"},
                   "needs a device backend: cuda, hip or opencl");
  }
}

Request request_from(const CLI::App& app, const Typed& typed, Action action) {
  Request request;
  if (action == Action::replay) {
    request.backends.clear();
  }
  if (!typed.cases.empty()) {
    request.cases = parse_names<Case>("case", typed.cases);
  }
  if (!typed.backends.empty()) {
    request.backends = parse_names<Backend>("backend", typed.backends);
  }
  request.operations = parse_names<Operation>("operation", typed.operations);
  request.types = parse_names<ValueType>("type", typed.types);
  request.engines = parse_names<Engine>("engine", typed.engines);
  if (typed.time) {
    request.time = parse_duration("--time", *typed.time);
    if (*request.time <= Seconds::zero()) {
      throw Error("--time must be more than zero");
    }
  }
  if (typed.patience) {
    request.patience = parse_duration("--patience", *typed.patience);
  }
  request.threads = static_cast<int>(
      typed.threads ? parse_number("--threads", *typed.threads, 1, max_thread_option)
                    : std::max<std::size_t>(usable_cores().size(), 2));
  request.seed = typed.seed ? parse_number("--seed", *typed.seed, 0, UINT64_MAX)
                            : std::random_device()() % 1'000'000'000;
  request.subject = subject_from(app, typed);
  request.device = device_from(typed);
  request.architecture = architecture_from(typed);
  request.any_backend = std::ranges::count(items_of(typed.backends), "all") > 0;
  match_backends(app, request);
  return request;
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
    invocation = {.action = Action::print, .text = text.str()};
    return;
  } catch (const CLI::ParseError& error) {
    complaint = error.what();
  }
  if (*list) {
    invocation.action = Action::list;
    refuse_options(app, {"--json"}, "does not apply to list");
  }
  accept_report_path(typed, invocation);
  if (complaint) {
    throw Error("{}; see verify --help", *complaint);
  }
  if (const Words extras = app.remaining(true); !extras.empty()) {
    refuse_extra(app, extras.front());
  }
  if (*replay) {
    invocation.action = Action::replay;
    refuse_options(app,
                   {"--case", "--ops", "--types", "--engine", "--device", "--memory", "--scope"},
                   "does not apply to replay: the report decides");
  }
  invocation.request = request_from(app, typed, invocation.action);
}

}  // namespace atomverify
