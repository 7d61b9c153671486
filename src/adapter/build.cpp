#include "adapter/build.hpp"

#include <algorithm>

#include "adapter/build_error.hpp"
#include "adapter/commands.hpp"
#include "adapter/dependencies.hpp"
#include "system/errors.hpp"

namespace atomverify {

namespace fs = std::filesystem;

namespace {

constexpr const char* log_file = "log";

/// Where a new header could come to hide one that the build used.
std::vector<fs::path> search_folders(const AdapterOptions& options, const Command& command) {
  std::vector<fs::path> folders{(options.directory / options.file).parent_path()};
  for (const char* option : {"-I", "-isystem", "-iquote"}) {
    for (const std::string& folder : values_of(command, option)) {
      folders.push_back(options.directory / folder);
    }
  }
  return folders;
}

/// Whether the compiler's failure says nothing of the adapter. Drivers tell of a full disk or a
/// killed tool only in words, and on a full disk not even those may be kept.
bool is_machine_failure(ExitStatus status, const std::string& diagnostics) {
  constexpr std::array signs{
      "No space left on device",  "Disk quota exceeded",       "File too large",
      "File size limit exceeded", "signal terminated program", "terminated with signal",
      "failed due to signal"};
  return status.signal != 0 || diagnostics.empty() ||
         std::ranges::any_of(
             signs, [&](const char* sign) { return diagnostics.find(sign) != std::string::npos; });
}

[[noreturn]] void refuse_build(const AdapterOptions& options, const Command& command,
                               ExitStatus status, const std::string& diagnostics) {
  const std::string message =
      fmt::format("{}\ncommand: {}",
                  explain_build_error(options.file, read_file(options.directory / options.file),
                                      diagnostics.empty() ? status.describe() : diagnostics),
                  shell_text(command));
  if (is_machine_failure(status, diagnostics)) {
    throw MachineError("{}", message);
  }
  throw Error("{}", message);
}

/// Every file that the build read. `rules` is what the compiler printed.
std::vector<fs::path> inputs_of(const AdapterOptions& options, const Command& command,
                                const std::string& rules, const fs::path& scratch) {
  std::vector<std::string> names =
      prerequisites_in(rules + read_file(scratch / compiler_inputs_file));
  std::ranges::copy(linker_inputs_in(read_file(scratch / linker_inputs_file)),
                    std::back_inserter(names));
  for (const std::string& flag : options.flags) {
    if (flag.starts_with('@')) {
      names.push_back(flag.substr(1));
    }
  }
  names.push_back(command.front());
  std::vector<fs::path> inputs;
  for (const std::string& name : names) {
    // The linker also lists temporary objects.
    if (fs::is_regular_file(options.directory / name)) {
      inputs.push_back(options.directory / name);
    }
  }
  return inputs;
}

CacheSlot slot_for(const AdapterOptions& options, const BuildTarget& target) {
  require_inputs(options);
  const Command recipe = compile_command(options, target, {});
  return {recipe, options.directory, search_folders(options, recipe)};
}

}  // namespace

void require_inputs(const AdapterOptions& options) {
  require_readable(options.directory / options.file, "the adapter");
  for (const std::string& source : options.sources) {
    require_readable(options.directory / source, "the source");
  }
}

AdapterBuild::AdapterBuild(const AdapterOptions& options, const BuildTarget& target)
    : options_(options), slot_(slot_for(options, target)), cached_(slot_.find()) {
  if (cached_) {
    return;
  }
  ScratchFolder::remove_abandoned(slot_.folder());
  const fs::path& scratch = scratch_.emplace(slot_.folder()).path();
  command_ = compile_command(options, target, scratch);
  started_ = fs::last_write_time(scratch);
  // The device compilers hand this path to a shell, and the cache's may hold anything.
  compiler_.emplace(
      Launch{.command = command_,
             .log = scratch / log_file,
             .directory = options.directory,
             .temporary = target.backend.recipe().toolchain == Toolchain::host ? scratch : ""});
}

Module AdapterBuild::finish() {
  if (!compiler_ || !scratch_) {
    return cached_.value();
  }
  const fs::path& scratch = scratch_->path();
  std::string rules;
  while (const auto output = compiler_->read(std::chrono::milliseconds(50))) {
    rules += *output;
  }
  if (!compiler_->status().succeeded()) {
    refuse_build(options_, command_, compiler_->status(), read_file(scratch / log_file));
  }
  if (!fs::exists(scratch / module_file)) {
    throw Error("the compiler wrote no module; --flags must not hold -o, -c or -E\ncommand: {}",
                shell_text(command_));
  }
  return slot_.keep({scratch / module_file, command_},
                    inputs_of(options_, command_, rules, scratch), started_);
}

}  // namespace atomverify
