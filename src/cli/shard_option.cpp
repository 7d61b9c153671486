// `--shard`, and the places in Slurm and MPI that it can stand for.

#include <cstdlib>

#include "cli/values.hpp"

namespace atomverify {
namespace {

constexpr std::uint32_t max_shards = 100'000;

std::optional<std::uint32_t> variable(const char* name, std::uint32_t least = 0) {
  const char* value = std::getenv(name);
  if (value == nullptr) {
    return std::nullopt;
  }
  return static_cast<std::uint32_t>(parse_number(name, value, least, UINT32_MAX));
}

/// Unless `strict`, the array need not be whole.
std::optional<Shard> array_task(bool strict) {
  const auto task = variable("SLURM_ARRAY_TASK_ID");
  const auto count = variable("SLURM_ARRAY_TASK_COUNT", 1);
  if (!task || !count) {
    return std::nullopt;
  }
  const std::uint32_t first = variable("SLURM_ARRAY_TASK_MIN").value_or(0);
  const std::uint32_t last = variable("SLURM_ARRAY_TASK_MAX").value_or(first + *count - 1);
  if (strict && (first > 1 || last - first + 1 != *count)) {
    throw Error(
        "--shard auto needs a whole job array from 0 or 1, such as --array=0-7; to run one task "
        "again, use --shard I/N");
  }
  return Shard{*task, *count};
}

std::optional<Shard> parallel_rank() {
  for (const auto& [rank_name, size_name] :
       {std::pair{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
        {"SLURM_PROCID", "SLURM_NTASKS"}}) {
    if (const auto rank = variable(rank_name), size = variable(size_name, 1); rank && size) {
      return Shard{*rank, *size};
    }
  }
  return std::nullopt;
}

std::string shard_from_environment(bool strict) {
  const std::optional<Shard> task = array_task(strict);
  const std::optional<Shard> rank = parallel_rank();
  if (task && rank && rank->count > 1) {
    return fmt::format("{}/{}", std::uint64_t{task->part()} * rank->count + rank->index,
                       std::uint64_t{task->count} * rank->count);
  }
  if (const std::optional<Shard>& found = task ? task : rank) {
    return fmt::format("{}/{}", found->index, found->count);
  }
  throw Error(
      "--shard auto found neither Slurm nor MPI; start verify with sbatch --array, srun or mpirun, "
      "or use --shard I/N");
}

}  // namespace

std::optional<std::string> shard_number(const std::string& text) try {
  const std::string fraction = normalised(text) == "auto" ? shard_from_environment(false) : text;
  return std::to_string(parse_number("", fraction.substr(0, fraction.find('/')), 0, UINT64_MAX));
} catch (const Error&) {
  return std::nullopt;
}

Shard parse_shard(const std::string& text) {
  const std::string fraction = normalised(text) == "auto" ? shard_from_environment(true) : text;
  const std::size_t slash = fraction.find('/');
  if (slash == std::string::npos) {
    throw Error("--shard takes I/N, such as 0/4, or auto, not '{}'", text);
  }
  const std::uint64_t count =
      parse_number("the N of --shard I/N", fraction.substr(slash + 1), 1, max_shards);
  const std::uint64_t index =
      parse_number("the I of --shard I/N", fraction.substr(0, slash), 0, count);
  return {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(count)};
}

}  // namespace atomverify
