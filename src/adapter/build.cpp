#include "adapter/build.hpp"

#include <cstdlib>

#include "adapter/build_error.hpp"
#include "adapter/cache.hpp"
#include "adapter/dependencies.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"
#include "system/installation.hpp"

namespace atomverify {

namespace fs = std::filesystem;

namespace {

void append(Command& command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
}

/// Keeps a file name from being read as an option or a response file.
std::string as_operand(const std::string& file) {
  return file.starts_with('-') || file.starts_with('@') ? "./" + file : file;
}

/// The values of an option such as -I, whether attached to it or not.
std::vector<std::string> values_of(const Command& command, std::string_view option) {
  std::vector<std::string> values;
  for (auto word = command.begin(); word != command.end(); ++word) {
    if (*word == option && word + 1 != command.end()) {
      values.push_back(*++word);
    } else if (word->starts_with(option)) {
      values.push_back(word->substr(option.size()));
    }
  }
  return values;
}

Command compiler_for(const AdapterOptions& options) {
  Command compiler{options.compiler};
  if (options.compiler.empty()) {
    const char* preferred = std::getenv("CXX");
    compiler = split_words(preferred == nullptr ? "" : preferred);
    compiler = compiler.empty() ? Command{"c++"} : compiler;
  }
  std::string& name = compiler.front();
  const auto path = find_program(
      name.find('/') == std::string::npos ? name : (options.directory / name).string());
  if (!path) {
    throw Error("cannot find the compiler '{}'; install it, or name another with --compiler", name);
  }
  name = path->string();
  return compiler;
}

/// `scratch` takes the module and the linker's list of inputs; the compiler prints its own list.
Command compile_command(const AdapterOptions& options, Backend backend, const fs::path& scratch) {
  Command command = compiler_for(options);
  append(command, {"-std=c++20", "-O2", "-g1", backend == Backend::omp ? "-fopenmp" : "-pthread",
                   "-fPIC", "-shared", "-Wl,-z,defs", "-MD", "-MF", "-", "-Xlinker",
                   "--dependency-file=" + (scratch / "link.d").string(), "-o",
                   scratch / "module.so", "-I", header_folder()});
  for (const std::string& folder : options.include_folders) {
    append(command, {"-I", folder});
  }
  for (const std::string& definition : options.definitions) {
    append(command, {"-D", definition});
  }
  append(command, {"-x", "c++", as_operand(options.file), "-x", "none"});
  for (const std::string& source : options.sources) {
    command.push_back(as_operand(source));
  }
  // A library that the linker finds through -L must also be found when the module loads.
  for (const std::string& folder : values_of(options.flags, "-L")) {
    append(command, {"-Xlinker", "-rpath", "-Xlinker", options.directory / folder});
  }
  append(command, options.flags);
  return command;
}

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
  std::vector<std::string> names = prerequisites_in(rules);
  append(names, linker_inputs_in(read_file(scratch / "link.d")));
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

Module build_adapter(const AdapterOptions& options, Backend backend) {
  require_inputs(options);
  const Command recipe = compile_command(options, backend, {});
  const CacheSlot slot(recipe, options.directory, search_folders(options, recipe));
  if (auto module = slot.find()) {
    return *module;
  }
  const ScratchFolder scratch(slot.folder());
  const Command command = compile_command(options, backend, scratch.path());
  const auto started = fs::last_write_time(scratch.path());
  const std::vector<fs::path> inputs = compile(options, command, scratch.path());
  if (!fs::exists(scratch.path() / "module.so")) {
    throw Error("the compiler wrote no module; --flags must not hold -o, -c or -E\ncommand: {}",
                shell_text(command));
  }
  return slot.keep({scratch.path() / "module.so", command}, inputs, started);
}

}  // namespace atomverify
