#include "cli/typed_options.hpp"

#include <fmt/format.h>

#include <random>

#include "adapter/build.hpp"
#include "cli/values.hpp"
#include "host/cores.hpp"
#include "system/files.hpp"

namespace atomverify {
namespace {

constexpr std::uint64_t max_thread_option = 1024;

Subject subject_from(const Typed& typed) {
  if (!typed.adapter) {
    typed.refuse(
        {"-I", "-D", "--source", "--compiler", "--flags", "--device-compiler", "--device-flags"},
        "needs --adapter");
    if (typed.module) {
      typed.refuse({"--subject"}, "and --module exclude each other");
      require_readable(*typed.module, "the module");
      return {*typed.module, std::nullopt, std::filesystem::absolute(*typed.module)};
    }
    if (typed.subject && normalised(*typed.subject).empty()) {
      throw Error("--subject takes a name; see verify list");
    }
    return {normalised(typed.subject.value_or("")), std::nullopt};
  }
  typed.refuse({"--subject", "--module"}, "and --adapter exclude each other");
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

/// Under `all`, a subject runs wherever it is written for. Named backends must all suit it.
void match_backends(const Typed& typed, Request& request) {
  const Subject& subject = request.subject;
  const auto unsuited = [&](Backend backend) { return !suits(subject, backend); };
  if (request.any_backend && !std::ranges::all_of(request.backends, unsuited)) {
    std::erase_if(request.backends, unsuited);
  }
  for (const Backend backend : request.backends) {
    if (subject.is_builtin()) {
      builtin_subject(subject.name, backend);
    } else if (unsuited(backend)) {
      throw Error("{} does not suit --backend {}: opencl takes a .cl adapter, and the others C++",
                  subject.name, name_of(backend));
    }
  }
  if (request.backends.empty()) {
    return;
  }
  const auto takes_architecture = [&](Backend backend) {
    return has_architecture(backend, request.architecture);
  };
  if (!request.architecture.empty() && std::ranges::none_of(request.backends, takes_architecture)) {
    throw Error("--arch {0} needs --backend {1} or {1}-emulated", request.architecture,
                takes_architecture(Backend::cuda) ? "cuda" : "hip");
  }
  if (std::ranges::none_of(request.backends, is_device)) {
    typed.refuse({"--device", "--memory", "--scope"},
                 "needs a device backend: cuda, hip or opencl");
  }
}

/// Each backend runs those of the engines that it supports. Each must have one, and the reverse.
void match_engines(Request& request) {
  const auto is_idle = [&](Backend backend) {
    return !request.engines.empty() && std::ranges::none_of(request.engines, [&](Engine engine) {
      return supports(backend, engine);
    });
  };
  if (request.any_backend && !std::ranges::all_of(request.backends, is_idle)) {
    std::erase_if(request.backends, is_idle);
  }
  std::vector<Engine> named = request.any_engine ? std::vector<Engine>{} : request.engines;
  if (request.fail_on_race) {
    named.push_back(Engine::tsan);
  }
  for (const Engine engine : named) {
    const auto lacks_it = [&](Backend backend) { return !supports(backend, engine); };
    if (std::ranges::any_of(request.backends, is_idle) ||
        std::ranges::all_of(request.backends, lacks_it)) {
      throw Error(
          "the {} engine runs on the CPU only; for a device header try --backend cuda-emulated",
          name_of(engine));
    }
  }
}

}  // namespace

void Typed::refuse(const Words& names, std::string_view why) const {
  for (const std::string& name : names) {
    if (given.contains(name)) {
      throw Error("{} {}", name, why);
    }
  }
}

Request request_from(const Typed& typed, Verb action) {
  Request request;
  if (action == Verb::replay) {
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
  if (typed.threads) {
    request.explored_threads = std::min(request.threads, request.explored_threads);
  }
  request.seed = typed.seed ? parse_number("--seed", *typed.seed, 0, UINT64_MAX)
                            : std::random_device()() % 1'000'000'000;
  request.subject = subject_from(typed);
  request.device = device_from(typed);
  request.architecture = typed.architecture.empty() ? "" : parse_architecture(typed.architecture);
  request.any_backend = std::ranges::count(items_of(typed.backends), "all") > 0;
  request.any_engine = std::ranges::count(items_of(typed.engines), "all") > 0;
  request.fail_on_race = typed.fail_on_race;
  match_backends(typed, request);
  match_engines(request);
  return request;
}

}  // namespace atomverify
