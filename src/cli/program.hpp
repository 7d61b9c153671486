#pragma once

namespace atomverify {

/// All that `verify` does. Returns its exit code.
int run_program(int argc, char** argv);

}  // namespace atomverify
