// From the options as typed to a request that makes sense.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/invocation.hpp"

namespace atomverify {

using Words = std::vector<std::string>;

/// The options as typed.
struct Typed {
  Words cases, backends, operations, types, engines, flags, device_flags, requirements;
  Words subjects, adapters, modules;
  std::optional<std::string> memory, scope, memory_model;
  std::string device, architecture;
  std::optional<std::string> time, patience, threads, seed, items, shard, expect;
  bool fail_on_race = false;
  AdapterOptions build;
  /// The names of the options that were given.
  std::set<std::string> given;

  /// Throws Error, giving `why`, if one of the options was given.
  void refuse(const Words& names, std::string_view why) const;
};

/// Throws Error, naming the cause and the valid choices.
Request request_from(const Typed& typed, Action action);

/// Sets the request's subjects, device and architecture, and checks that its backends and engines
/// suit them and each other. Under `--backend all` it drops the backends that do not.
void choose_configurations(const Typed& typed, Request& request);

/// Sets how `init` is to compile the headers.
void choose_starter_build(const Typed& typed, StarterRequest& request);

}  // namespace atomverify
