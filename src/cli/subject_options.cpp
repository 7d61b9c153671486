// The options that say what to test, and where.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "adapter/build.hpp"
#include "cli/typed_options.hpp"
#include "cli/values.hpp"
#include "findings/wording.hpp"
#include "system/files.hpp"

namespace atomverify {
namespace {

AdapterOptions build_options(const Typed& typed, const std::string& file) {
  AdapterOptions adapter = typed.build;
  adapter.file = file;
  adapter.directory = std::filesystem::current_path();
  adapter.flags = split_words(fmt::format("{}", fmt::join(typed.flags, " ")));
  adapter.device_flags = split_words(fmt::format("{}", fmt::join(typed.device_flags, " ")));
  require_inputs(adapter);
  return adapter;
}

/// A benchmark takes all that are named, and any other command the last of one kind.
std::vector<Subject> subjects_from(const Typed& typed, Action action) {
  const bool several = action == Action::bench;
  if (typed.adapters.empty()) {
    typed.refuse(
        {"-I", "-D", "--source", "--compiler", "--flags", "--device-compiler", "--device-flags"},
        "needs --adapter");
  } else if (!several) {
    typed.refuse({"--subject", "--module"}, "and --adapter exclude each other");
  }
  if (!typed.modules.empty() && !several) {
    typed.refuse({"--subject"}, "and --module exclude each other");
  }
  std::vector<Subject> subjects;
  for (const std::string& name : several ? items_of(typed.subjects) : typed.subjects) {
    if (subjects.emplace_back(Subject{normalised(name)}).name.empty()) {
      throw Error("--subject takes a name; see verify list");
    }
  }
  for (const std::string& file : typed.adapters) {
    if (several || &file == &typed.adapters.back()) {
      subjects.push_back({file, build_options(typed, file)});
    }
  }
  for (const std::string& file : typed.modules) {
    require_readable(file, "the module");
    subjects.push_back({file, std::nullopt, std::filesystem::absolute(file)});
  }
  if (subjects.empty()) {
    return {Subject{}};
  }
  return several ? subjects : std::vector{subjects.back()};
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

/// "cuda, hip or opencl"
template <class Predicate>
std::string backends_that(Predicate holds) {
  std::vector<std::string> names;
  for (const Backend backend : all_of<Backend>()) {
    if (holds(backend)) {
      names.emplace_back(name_of(backend));
    }
  }
  return in_words(names, "or");
}

void require_architecture(const std::string& architecture, const std::vector<Backend>& backends) {
  const auto takes_it = [&](Backend backend) { return backend->takes_architecture(architecture); };
  if (!architecture.empty() && !backends.empty() && std::ranges::none_of(backends, takes_it)) {
    throw Error("--arch {} needs --backend {}", architecture, backends_that(takes_it));
  }
}

/// A backend without device memory ignores --memory and --scope, but some backend must take them.
void match_device(const Typed& typed, Request& request) {
  const auto has_memory = [](Backend backend) { return backend->has_device_memory(); };
  if (std::ranges::none_of(request.backends, has_memory)) {
    typed.refuse({"--device", "--memory", "--scope"},
                 "needs a device backend: " + backends_that(has_memory));
  }
  std::erase_if(request.backends, [&](Backend backend) {
    const bool lacks =
        has_memory(backend) && (std::ranges::count(backend->memories, request.device.memory) == 0 ||
                                std::ranges::count(backend->scopes, request.device.scope) == 0);
    if (lacks && !request.any_backend) {
      throw Error("on {} choose --memory from: {}; and --scope from: {}", name_of(backend),
                  list_names(backend->memories), list_names(backend->scopes));
    }
    return lacks;
  });
}

/// Under `all`, or beside others, a subject runs wherever it is written for. If not, the backends
/// named must all suit it.
void match_backends(const Typed& typed, Request& request) {
  // Without the device, a vendor's own functions are run by our code, so `all` must not let them
  // pass for it.
  const Subject& first = request.subjects.front();
  std::erase_if(request.backends, [&](Backend backend) {
    return request.any_backend && backend->emulated && first.is_builtin() &&
           first.name == builtin_subject("", backend).name;
  });
  for (const Subject& subject : request.subjects) {
    const auto suited = [&](Backend backend) { return suits(subject, backend); };
    if ((request.any_backend || request.subjects.size() > 1) &&
        std::ranges::any_of(request.backends, suited)) {
      continue;
    }
    for (const Backend backend : request.backends) {
      if (subject.is_builtin()) {
        builtin_subject(subject.name, backend);
      } else if (!suited(backend)) {
        throw Error("{} does not suit --backend {}: opencl takes a .cl adapter, and the others C++",
                    subject.name, name_of(backend));
      }
    }
  }
  std::erase_if(request.backends, [&](Backend backend) {
    return std::ranges::none_of(request.subjects,
                                [&](const Subject& subject) { return suits(subject, backend); });
  });
  if (request.backends.empty()) {
    return;
  }
  require_architecture(request.architecture, request.backends);
  match_device(typed, request);
}

/// Each backend runs those of the engines that it supports. Each must have one, and the reverse.
void match_engines(Request& request) {
  const auto is_idle = [&](Backend backend) {
    return !request.engines.empty() && std::ranges::none_of(request.engines, [&](Engine engine) {
      return descriptor_of(engine).runs_on(backend);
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
    const auto lacks_it = [&](Backend backend) { return !descriptor_of(engine).runs_on(backend); };
    if (std::ranges::any_of(request.backends, is_idle) ||
        std::ranges::all_of(request.backends, lacks_it)) {
      throw Error("the {} engine runs on --backend {}", name_of(engine),
                  backends_that(std::not_fn(lacks_it)));
    }
  }
}

}  // namespace

void choose_starter_build(const Typed& typed, StarterRequest& request) {
  require_readable(request.headers.back(), "the header");
  request.options = build_options(typed, request.headers.back());
  const std::vector<Backend> backends = parse_names<Backend>("backend", typed.backends);
  if (backends.size() > 1) {
    throw Error("init takes one --backend");
  }
  request.backend = backends.empty() ? std::nullopt : std::optional(backends.front());
  request.architecture = typed.architecture.empty() ? "" : parse_architecture(typed.architecture);
  require_architecture(request.architecture, backends);
}

void choose_configurations(const Typed& typed, Request& request) {
  request.subjects = subjects_from(typed, request.action);
  request.device = device_from(typed);
  request.any_memory =
      request.action == Action::probe && !typed.memory && request.device.scope != Scope::system;
  request.architecture = typed.architecture.empty() ? "" : parse_architecture(typed.architecture);
  match_backends(typed, request);
  match_engines(request);
  const auto is_interpreted = [](Backend backend) {
    return backend->runs_on == RunsOn::interpreter;
  };
  if (request.action == Action::bench && std::erase_if(request.backends, is_interpreted) > 0 &&
      !request.any_backend) {
    throw Error("bench does not run on --backend {}: an interpreter's speed says nothing of a card",
                backends_that(is_interpreted));
  }
}

}  // namespace atomverify
