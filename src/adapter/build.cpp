#include "adapter/build.hpp"

#include <algorithm>
#include <list>
#include <mutex>

#include "adapter/build_error.hpp"
#include "adapter/call_sites.hpp"
#include "adapter/commands.hpp"
#include "adapter/runtimes.hpp"
#include "adapter/tool.hpp"
#include "system/digest.hpp"
#include "system/environment.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"

namespace atomverify {

namespace fs = std::filesystem;

namespace {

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

/// Files reach the cache by renaming, so concurrent runs can share it.
class ModuleBuilder {
 public:
  ModuleBuilder(const AdapterOptions& options, const BuildTarget& target, std::stop_token stop)
      : options_(options), target_(target), commands_(options, target), stop_(std::move(stop)) {}

  Module build() {
    Tool runtime_query(launch(commands_.runtime_query()));
    const Command sources = commands_.sources();
    Command objects;
    for (const std::string& source : sources) {
      const std::optional<std::string> object =
          is_linkable(source) && source != options_.file ? source : object_of(source);
      if (!object) {
        objects = sources;
        break;
      }
      objects.push_back(*object);
    }
    const std::string answer = runtime_query.finish(stop_).out;
    if (const fs::path runtime = answer.substr(0, answer.find('\n'));
        runtime.is_absolute() && fs::exists(runtime) && !is_our_runtime(runtime)) {
      commands_.add_runtime_folder(fs::canonical(runtime).parent_path());
    }
    return link(objects, objects == sources);
  }

 private:
  fs::path scratch_file(const char* extension) {
    return scratch_.path() / (std::to_string(++files_) + extension);
  }

  [[nodiscard]] fs::path cached(const std::string& key, const char* extension) const {
    return cache_ / (digest(options_.directory.string() + key) + extension);
  }

  Launch launch(const Command& command) {
    // A caching launcher would bring back the guesses that we avoid.
    Launch launch{.command = command,
                  .log = scratch_file(".log"),
                  .directory = options_.directory,
                  .environment = {{"CCACHE_DISABLE", "1"}, {"SCCACHE_RECACHE", "1"}}};
    // The device compilers hand this path to a shell, and the cache's may hold anything.
    if (target_.backend.recipe().toolchain == Toolchain::host) {
      launch.environment["TMPDIR"] = scratch_.path();
    }
    return launch;
  }

  /// Returns what it printed. Throws if it fails.
  std::string run(const Command& command) {
    const auto [status, out, errors] = Tool(launch(command)).finish(stop_);
    if (status.succeeded()) {
      return out;
    }
    const std::string message = fmt::format(
        "{}\ncommand: {}",
        explain_build_error(options_.file, read_file(options_.directory / options_.file),
                            errors.empty() ? status.describe() : errors),
        shell_text(command));
    if (is_machine_failure(status, errors)) {
      throw MachineError("{}", message);
    }
    throw BuildError(message, errors);
  }

  /// Nothing if the source cannot be preprocessed by itself.
  std::optional<std::string> preprocess(const std::string& source) {
    std::list<std::pair<fs::path, Tool>> passes;
    for (Command step : commands_.preprocessing_options()) {
      const fs::path output = scratch_file(".ii");
      step.insert(step.end(), {"-o", output});
      passes.emplace_back(output, launch(commands_.compile(source, step)));
    }
    std::string text;
    for (auto& [output, pass] : passes) {
      if (!pass.finish(stop_).status.succeeded() || !fs::exists(output)) {
        return std::nullopt;
      }
      text += read_file(output);
    }
    return text;
  }

  /// Nothing if it must be compiled by the command that links, as when the flags name a source.
  std::optional<std::string> object_of(const std::string& source) {
    if (!commands_.is_c_family(source)) {
      return compile_unkeyed(source);
    }
    const Command dry_run =
        commands_.compile(source, {commands_.dry_run_option(), "-c", "-o", "object.o"});
    Tool first(launch(dry_run));
    Tool second(launch(dry_run));
    const std::optional<std::string> text = preprocess(source);
    if (!text) {
      // No one command compiles both C and C++ with every compiler.
      const bool is_c = commands_.language_for(source) == Language::c;
      return is_c ? std::optional(compile_unkeyed(source)) : std::nullopt;
    }
    const Digests code = digests_of_preprocessed(*text, options_.directory);
    const ToolOutput listing = first.finish(stop_);
    const Digests driver =
        digests_of_dry_run(listing.errors, second.finish(stop_).errors, options_.directory);
    sources_ += code.sources + driver.sources;
    if (!code.key || !driver.key || !listing.status.succeeded()) {
      return compile_unkeyed(source);
    }
    std::string kept = cached(shell_text(dry_run) + *code.key + *driver.key, ".o");
    names_ += kept;
    if (fs::exists(kept)) {
      return kept;
    }
    compiled_ = true;
    const fs::path object = scratch_file(".o");
    compile_preprocessed(source, *text, object);
    // An edit meanwhile would file the new code under the old key.
    if (!fs::exists(object) ||
        digests_of_preprocessed(preprocess(source).value_or(""), options_.directory).sources !=
            code.sources) {
      return std::nullopt;
    }
    fs::rename(object, kept);
    return kept;
  }

  /// An operation may refuse literal operands, and is then tested without call sites.
  void compile_preprocessed(const std::string& source, std::string_view text,
                            const fs::path& object) {
    try {
      if (target_.instrumentation == Instrumentation::none && source == options_.file &&
          !target_.is_program && depends_on_call_site(text)) {
        run(commands_.compile(source, {"-c", "-o", object}));
        return;
      }
    } catch (const MachineError&) {
      throw;
    } catch (const Error&) {
      fs::remove(object);
    }
    run(commands_.compile(source, {"-DATOMVERIFY_NO_CALL_SITES", "-c", "-o", object}));
  }

  /// The object itself is then the only record of what was read.
  std::string compile_unkeyed(const std::string& source) {
    const fs::path object = scratch_file(".o");
    Command step{"-c", "-o", object};
    if (target_.backend.recipe().toolchain == Toolchain::host &&
        target_.instrumentation == Instrumentation::none) {
      step.push_back("-fdebug-prefix-map=" + options_.directory.string() + "=.");
    }
    // Fortran writes its .mod files into the folder that the module and its twin share.
    static std::mutex folder;
    const auto lock = commands_.language_for(source) == Language::fortran
                          ? std::unique_lock(folder)
                          : std::unique_lock<std::mutex>();
    run(commands_.compile(source, step));
    compiled_ = true;
    sources_ += digest(read_file(object));
    // A linker script compiles to nothing.
    return fs::exists(object) ? object.string() : source;
  }

  /// What went into the module, less our objects, which hold paths and are in the digest already.
  Files linked_files(const std::string& listing, const Command& inputs, Module& module) const {
    Files files = linker_inputs_in(listing, options_.directory);
    for (const std::string& input : inputs) {
      if (std::ranges::count(options_.sources, input) == 0) {
        files.erase(fs::weakly_canonical(options_.directory / input));
      }
    }
    files.merge(resolve_libraries(module));
    return files;
  }

  Module link(const Command& inputs, bool compiles) {
    const fs::path rules = scratch_file(".d");
    Module module{.path = scratch_file(".so")};
    // Only a double trace names the members of a thin archive.
    Command step{"-o", module.path};
    for (const std::string& option :
         Command{"--trace", "--trace", "--dependency-file=" + rules.string()}) {
      step.insert(step.end(), {"-Xlinker", option});
    }
    if (!compiles) {
      step.emplace_back("-w");
    }
    const std::string trace = run(commands_.link(inputs, step));
    if (!fs::exists(module.path)) {
      throw Error("the compiler wrote no module; --flags must not hold -o, -c or -E\ncommand: {}",
                  shell_text(commands_.link(commands_.sources(), {"-o", module.path})));
    }
    // An instrumented module is never compared with another, and loads as its twin does.
    const bool is_twin = target_.instrumentation != Instrumentation::none;
    Files files = is_twin ? Files{} : linked_files(trace + read_file(rules), inputs, module);
    if (compiles || is_twin) {
      files.insert(module.path);
    }
    module.sources = digest(sources_ + digest_of_files(files));
    const fs::path kept = cached(
        names_ + module.sources + shell_text(commands_.link(commands_.sources(), {})), ".so");
    module.from_cache = !compiled_ && !compiles && fs::exists(kept);
    fs::rename(std::exchange(module.path, kept), kept);
    module.command = commands_.link(commands_.sources(), {"-o", kept});
    return module;
  }

  const AdapterOptions& options_;
  const BuildTarget& target_;
  Commands commands_;
  std::stop_token stop_;
  fs::path cache_ = cache_folder();
  ScratchFolder scratch_{cache_};
  int files_ = 0;
  /// Of the objects so far: their digests without paths, and their names in the cache.
  std::string sources_;
  std::string names_;
  bool compiled_ = false;
};

/// The ways to build the sources, the usual one first.
std::vector<BuildTarget> ways_to_build(const AdapterOptions& options, const BuildTarget& target) {
  std::vector<BuildTarget> ways{target};
  const auto is_c = [](const std::string& source) { return language_of(source) == Language::c; };
  if (target.backend.recipe().toolchain != Toolchain::host && !options.sources.empty()) {
    // Some libraries refuse relocatable device code, so it is only for sources that need it.
    ways.emplace_back(target).relocatable = true;
  } else if (std::ranges::any_of(options.sources, is_c)) {
    ways.emplace_back(target).c_as_cxx = true;
  }
  if (target.instrumentation != Instrumentation::none) {
    for (BuildTarget way : std::vector(ways)) {
      way.announced = false;
      ways.push_back(way);
    }
  }
  return ways;
}

}  // namespace

void require_inputs(const AdapterOptions& options) {
  require_readable(options.directory / options.file, "the adapter");
  for (const std::string& source : options.sources) {
    require_readable(options.directory / source, "the source");
  }
}

Module build_adapter(const AdapterOptions& options, const BuildTarget& target,
                     const std::stop_token& stop) {
  require_inputs(options);
  ScratchFolder::remove_abandoned(cache_folder());
  std::exception_ptr first_error;
  for (const BuildTarget& way : ways_to_build(options, target)) {
    try {
      return ModuleBuilder(options, way, stop).build();
    } catch (const MachineError&) {
      throw;
    } catch (const Error&) {
      first_error = first_error ? first_error : std::current_exception();
    }
  }
  std::rethrow_exception(first_error);
}

AdapterBuild::AdapterBuild(const AdapterOptions& options, const BuildTarget& target) {
  std::packaged_task<Module(std::stop_token)> task(
      [=](const std::stop_token& stop) { return build_adapter(options, target, stop); });
  module_ = task.get_future();
  thread_ = std::jthread(std::move(task));
}

}  // namespace atomverify
