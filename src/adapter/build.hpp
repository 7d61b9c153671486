// Builds an adapter into a module.
//
// A stale module would be a false pass, so little is trusted. Each source is preprocessed anew, and
// its object is reused only if that text and the compiler's own account of its work are the same.
// What cannot be keyed so is compiled anew, and the module is always linked anew.
#pragma once

#include <future>
#include <thread>

#include "adapter/subject.hpp"

namespace atomverify {

/// Throws Error if the adapter or one of its sources cannot be read.
void require_inputs(const AdapterOptions& options);

/// Throws Error if the adapter does not build, and Interrupted if asked to stop.
Module build_adapter(const AdapterOptions& options, const BuildTarget& target,
                     const std::stop_token& stop = {});

/// `build_adapter` in the background. It is stopped if its module is not taken.
class AdapterBuild {
 public:
  AdapterBuild(const AdapterOptions& options, const BuildTarget& target);

  /// To be called once.
  Module finish() { return module_.get(); }

 private:
  std::future<Module> module_;
  std::jthread thread_;
};

}  // namespace atomverify
