#include "adapter/commands.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "system/errors.hpp"
#include "system/files.hpp"
#include "system/installation.hpp"
#include "system/subprocess.hpp"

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

std::optional<fs::path> locate(const AdapterOptions& options, const std::string& name) {
  return find_program(name.find('/') == std::string::npos ? name
                                                          : (options.directory / name).string());
}

Command host_compiler(const AdapterOptions& options) {
  Command compiler{options.compiler};
  if (options.compiler.empty()) {
    const char* preferred = std::getenv("CXX");
    compiler = split_words(preferred == nullptr ? "" : preferred);
    compiler = compiler.empty() ? Command{"c++"} : compiler;
  }
  const auto path = locate(options, compiler.front());
  if (!path) {
    throw Error("cannot find the compiler '{}'; install it, or name another with --compiler",
                compiler.front());
  }
  compiler.front() = path->string();
  return compiler;
}

/// `usual` is where the vendor installs it, often without touching PATH.
std::string device_compiler(const AdapterOptions& options, const fs::path& usual) {
  if (!options.device_compiler.empty()) {
    if (const auto path = locate(options, options.device_compiler)) {
      return *path;
    }
    throw Error("cannot find the device compiler '{}'", options.device_compiler);
  }
  for (const fs::path& name : {usual.filename(), usual}) {
    if (const auto path = find_program(name)) {
      return *path;
    }
  }
  throw Unavailable("{} is not installed; name it with --device-compiler",
                    usual.filename().string());
}

/// The user's folders and definitions, and ours.
Command preprocessor_options(const AdapterOptions& options, const BuildTarget& target) {
  Command command{"-I", header_folder()};
  if (target.scope == Scope::system && target.backend->has_device_memory()) {
    append(command, {"-D", "ATOMVERIFY_SYSTEM_SCOPE"});
  }
  for (const std::string& folder : options.include_folders) {
    append(command, {"-I", folder});
  }
  for (const std::string& definition : options.definitions) {
    append(command, {"-D", definition});
  }
  return command;
}

Command nvcc_options(const AdapterOptions& options, const BuildTarget& target) {
  Command command{device_compiler(options, "/usr/local/cuda/bin/nvcc"),
                  "-arch=" + target.architecture, "-x", "cu"};
  if (!options.compiler.empty()) {
    append(command, {"-ccbin", host_compiler(options).front()});
  }
  if (!options.sources.empty()) {
    command.emplace_back("-rdc=true");
  }
  return command;
}

Command hipcc_options(const AdapterOptions& options, const BuildTarget& target) {
  Command command{device_compiler(options, "/opt/rocm/bin/hipcc"),
                  "--offload-arch=" + target.architecture, "-x", "hip"};
  if (!options.sources.empty()) {
    command.emplace_back("-fgpu-rdc");
  }
  return command;
}

/// A recipe's options, with their blanks filled in.
Command filled_in(Command options, const BuildTarget& target) {
  const std::string name = target.architecture.substr(0, target.architecture.find(':'));
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  for (std::string& option : options) {
    boost::replace_all(option, "{arch}", name);
    boost::replace_all(option, "{arch_number}", std::to_string(std::atoi(name.c_str() + digits)));
    boost::replace_all(option, "{include}", header_folder().string());
    boost::replace_all(option, "{lib}", library_folder().string());
  }
  return options;
}

/// cmake/package/host_module.cmake has the same options, for modules that CMake builds.
Command instrumenting_options(Instrumentation instrumentation) {
  // Behind -Wp the driver does not see the sanitizer, and so links no runtime: the worker is one.
  // The header is to take the branches that it takes in the ordinary build.
  Command command{"-w",
                  "-g1",
                  "-fno-lto",
                  "-U_FORTIFY_SOURCE",
                  "-U__SANITIZE_THREAD__",
                  "-Wp,-fsanitize=thread"};
  append(command,
         instrumentation == Instrumentation::clang
             // Without these, clang leaves out the index of lines, and a read that a write follows.
             ? Command{"-gdwarf-aranges", "-mllvm", "-tsan-instrument-read-before-write"}
             // g++ overlooks the CAS of an `omp atomic` loop; this makes it a call.
             : Command{"-fno-inline-atomics"});
  std::istringstream hooks(read_file(library_folder() / "hooks.options"));
  for (std::string option; std::getline(hooks, option);) {
    command.push_back(option);
  }
  return command;
}

/// nvcc knows the options that name libraries, and must be told to hand on the others.
Command host_flags_for_nvcc(const Command& flags) {
  Command command;
  bool is_value = false;
  for (const std::string& flag : flags) {
    const bool known =
        flag.size() >= 2 && std::string_view("lLIDU").find(flag[1]) != std::string_view::npos;
    if (flag.starts_with('-') && !known && !is_value) {
      command.emplace_back("-Xcompiler");
    }
    is_value = known && flag.size() == 2;
    command.push_back(flag);
  }
  return command;
}

/// nvcc runs its tools through a shell. It quotes what it hands on not at all, and the rest only
/// with double quotes.
void guard_from_shell(Command& command) {
  for (std::size_t i = 1; i < command.size(); ++i) {
    std::string& word = command[i];
    if (command[i - 1] == "-Xlinker" && shell_text({word}) != word) {
      // It splits a linker option at spaces, whatever the quotes.
      word = shell_text({std::exchange(command[i - 1], "-Xcompiler"), word});
    } else if (command[i - 1] == "-Xcompiler") {
      word = shell_text({word});
    } else if (word.find_first_of(command[i - 1] == "-D" ? "$`" : "$`\"") != std::string::npos) {
      throw Error("nvcc would let a shell expand '{}'; avoid $, ` and \" in it", word);
    }
  }
}

}  // namespace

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

void require_toolchain(Backend backend) {
  if (backend.recipe().toolchain != Toolchain::host) {
    compile_command({}, {backend}, {});
  }
}

Instrumentation likely_instrumentation(const AdapterOptions& options) {
  Command compiler = host_compiler(options);
  compiler.front() = fs::canonical(compiler.front()).filename();
  return shell_text(compiler).find("clang") == std::string::npos ? Instrumentation::gcc
                                                                 : Instrumentation::clang;
}

Command compile_command(const AdapterOptions& options, const BuildTarget& target,
                        const fs::path& scratch) {
  const Recipe& recipe = target.backend.recipe();
  Command command;
  if (recipe.toolchain != Toolchain::host) {
    command = recipe.toolchain == Toolchain::nvcc ? nvcc_options(options, target)
                                                  : hipcc_options(options, target);
    // One file cannot list the inputs of several sources, so such a build is not cached.
    if (options.sources.empty()) {
      append(command, {"-MD", "-MF", scratch / compiler_inputs_file});
    }
  } else {
    command = host_compiler(options);
    append(command, {"-MD", "-MF", "-", "-x", "c++"});
  }
  append(command, filled_in(recipe.options, target));
  append(command, {"-Xlinker", "--dependency-file=" + (scratch / linker_inputs_file).string(), "-o",
                   scratch / module_file});
  append(command, preprocessor_options(options, target));
  command.push_back(as_operand(options.file));
  if (recipe.toolchain != Toolchain::nvcc) {
    append(command, {"-x", "none"});
  }
  for (const std::string& source : options.sources) {
    command.push_back(as_operand(source));
  }
  append(command, filled_in(recipe.link_options, target));
  // A library that the linker finds through -L must also be found when the module loads.
  for (const std::string& folder : values_of(options.flags, "-L")) {
    append(command, {"-Xlinker", "-rpath", "-Xlinker", options.directory / folder});
  }
  append(command,
         recipe.toolchain == Toolchain::nvcc ? host_flags_for_nvcc(options.flags) : options.flags);
  if (recipe.toolchain == Toolchain::nvcc) {
    guard_from_shell(command);
  }
  if (recipe.toolchain != Toolchain::host) {
    append(command, options.device_flags);
  }
  if (target.instrumentation != Instrumentation::none) {
    append(command, instrumenting_options(target.instrumentation));
  }
  return command;
}

Command opencl_arguments(const AdapterOptions& options, const BuildTarget& target) {
  Command arguments{"-I" + (options.directory / options.file).parent_path().string()};
  Command given = preprocessor_options(options, target);
  append(given, options.device_flags);
  for (auto word = given.begin(); word != given.end(); ++word) {
    std::string argument = *word;
    if ((argument == "-I" || argument == "-D") && word + 1 != given.end()) {
      argument += *++word;
    }
    arguments.push_back(argument.starts_with("-I")
                            ? "-I" + (options.directory / argument.substr(2)).string()
                            : argument);
  }
  return arguments;
}

}  // namespace atomverify
