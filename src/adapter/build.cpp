#include "adapter/build.hpp"

#include <algorithm>

#include "adapter/build_error.hpp"
#include "adapter/cache.hpp"
#include "adapter/commands.hpp"
#include "adapter/dependencies.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"

namespace atomverify {

namespace fs = std::filesystem;

namespace {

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

/// Returns every file that the build read.
std::vector<fs::path> compile(const AdapterOptions& options, const Command& command,
                              const fs::path& scratch) {
  const fs::path log = scratch / "log";
  Subprocess compiler({.command = command, .log = log, .directory = options.directory});
  std::string rules;
  while (const auto output = compiler.read(std::chrono::milliseconds(50))) {
    rules += *output;
  }
  if (!compiler.status().succeeded()) {
    const std::string diagnostics = read_file(log);
    throw Error(
        "{}\ncommand: {}",
        explain_build_error(options.file, read_file(options.directory / options.file),
                            diagnostics.empty() ? compiler.status().describe() : diagnostics),
        shell_text(command));
  }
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

}  // namespace

void require_inputs(const AdapterOptions& options) {
  require_readable(options.directory / options.file, "the adapter");
  for (const std::string& source : options.sources) {
    require_readable(options.directory / source, "the source");
  }
}

Module build_adapter(const AdapterOptions& options, const BuildTarget& target) {
  require_inputs(options);
  const Command recipe = compile_command(options, target, {});
  const CacheSlot slot(recipe, options.directory, search_folders(options, recipe));
  if (auto module = slot.find()) {
    return *module;
  }
  const ScratchFolder scratch(slot.folder());
  const Command command = compile_command(options, target, scratch.path());
  const auto started = fs::last_write_time(scratch.path());
  const std::vector<fs::path> inputs = compile(options, command, scratch.path());
  if (!fs::exists(scratch.path() / module_file)) {
    throw Error("the compiler wrote no module; --flags must not hold -o, -c or -E\ncommand: {}",
                shell_text(command));
  }
  return slot.keep({scratch.path() / module_file, command}, inputs, started);
}

}  // namespace atomverify
