// Compiles a user's adapter into a module.
#pragma once

#include "adapter/subject.hpp"

namespace atomverify {

/// Throws Error if a file or folder that the options name is missing.
void require_inputs(const AdapterOptions& options);

/// Reuses the last module if nothing that went into it has changed.
Module build_adapter(const AdapterOptions& options, const BuildTarget& target);

}  // namespace atomverify
