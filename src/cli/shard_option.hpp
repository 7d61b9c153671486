#pragma once

#include <string>

#include "model/shard.hpp"

namespace atomverify {

/// "I/N", or "auto" for this process's place in a Slurm job array, under mpirun or srun, or both.
Shard parse_shard(const std::string& text);

}  // namespace atomverify
