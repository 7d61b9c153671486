#include "adapter/commands.hpp"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <set>
#include <sstream>
#include <utility>

#include "adapter/tool.hpp"
#include "system/environment.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"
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
    compiler = split_words(environment_variable("CXX"));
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

Command fortran_compiler() {
  Command compiler = split_words(environment_variable("FC"));
  compiler = compiler.empty() ? Command{"gfortran"} : compiler;
  const auto path = find_program(compiler.front());
  if (!path) {
    throw Error("cannot find the Fortran compiler '{}'; install gfortran, or name it in $FC",
                compiler.front());
  }
  compiler.front() = path->string();
  return compiler;
}

/// Without each -std= that is for another language.
void keep_standard_of(Language language, Command& command) {
  std::erase_if(command, [&](const std::string& option) {
    const bool is_cxx = option.find("++") != std::string::npos;
    const bool is_fortran = option.starts_with("-std=f") || option == "-std=legacy";
    return option.starts_with("-std=") && language != (is_cxx       ? Language::cxx
                                                       : is_fortran ? Language::fortran
                                                                    : Language::c);
  });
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

/// Our options, without each -D that the user gives too.
Command unless_defined_by(const AdapterOptions& options, Command ours) {
  Command theirs = options.definitions;
  append(theirs, values_of(options.flags, "-D"));
  append(theirs, values_of(options.device_flags, "-D"));
  for (const std::string& definition : theirs) {
    const std::string name = "-D" + definition.substr(0, definition.find('='));
    std::erase_if(ours, [&](const std::string& option) {
      return option.substr(0, option.find('=')) == name;
    });
  }
  return ours;
}

/// The user's folders and definitions, and ours.
Command preprocessor_options(const AdapterOptions& options, const BuildTarget& target) {
  Command command{"-I", header_folder()};
  if (target.scope == Scope::system && target.backend->has_device_memory()) {
    append(command, unless_defined_by(options, {"-DATOMVERIFY_SYSTEM_SCOPE"}));
  }
  if (!target.backend.recipe().takes_opencl_c() &&
      read_file(options.directory / options.file).find("memory_order") == std::string::npos) {
    append(command, unless_defined_by(options, {"-DATOMVERIFY_NO_NAMED_ORDERS"}));
  }
  for (const std::string& folder : options.include_folders) {
    append(command, {"-I", folder});
  }
  for (const std::string& definition : options.definitions) {
    append(command, {"-D", definition});
  }
  return command;
}

Command nvcc_command(const AdapterOptions& options, const BuildTarget& target) {
  Command command{device_compiler(options, "/usr/local/cuda/bin/nvcc"),
                  "-arch=" + target.architecture};
  if (!options.compiler.empty()) {
    append(command, {"-ccbin", host_compiler(options).front()});
  }
  if (target.relocatable) {
    command.emplace_back("-rdc=true");
  } else if (!options.sources.empty()) {
    // Or it would give each source a copy of its own of an `extern __device__` variable.
    command.emplace_back("--diag-error=20044");
  }
  return command;
}

Command hipcc_command(const AdapterOptions& options, const BuildTarget& target) {
  Command command{device_compiler(options, "/opt/rocm/bin/hipcc"),
                  "--offload-arch=" + target.architecture};
  if (target.relocatable) {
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

/// One of the lists that the build leaves for us and for CMake, an option to a line.
Command installed_options(const std::string& name) {
  Command options;
  std::istringstream lines(read_file(library_folder() / (name + ".options")));
  for (std::string option; std::getline(lines, option);) {
    options.push_back(option);
  }
  return options;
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

Language language_of(const std::string& file) {
  static const std::set<fs::path> cxx{".cc", ".cpp", ".cxx", ".c++", ".C", ".cu", ".hip"};
  static const std::set<fs::path> fortran{".f", ".for", ".ftn", ".f90", ".f95", ".f03", ".f08"};
  const std::string extension = fs::path(file).extension();
  return extension == ".c"                                   ? Language::c
         : cxx.contains(extension)                           ? Language::cxx
         : fortran.contains(boost::to_lower_copy(extension)) ? Language::fortran
                                                             : Language::other;
}

bool is_linkable(const std::string& file) {
  const fs::path name = fs::path(file).filename();
  return name.extension() == ".o" || name.extension() == ".a" || name.extension() == ".so" ||
         name.string().find(".so.") != std::string::npos;
}

void require_toolchain(Backend backend) {
  if (backend.recipe().toolchain != Toolchain::host) {
    const Commands finds_the_compiler({}, {backend});
  }
}

Instrumentation likely_instrumentation(const AdapterOptions& options) {
  Command compiler = host_compiler(options);
  compiler.front() = fs::canonical(compiler.front()).filename();
  return shell_text(compiler).find("clang") == std::string::npos ? Instrumentation::gcc
                                                                 : Instrumentation::clang;
}

Commands::Commands(AdapterOptions options, BuildTarget target)
    : options_(std::move(options)),
      target_(std::move(target)),
      toolchain_(target_.backend.recipe().toolchain),
      compiler_(toolchain_ == Toolchain::nvcc    ? nvcc_command(options_, target_)
                : toolchain_ == Toolchain::hipcc ? hipcc_command(options_, target_)
                                                 : host_compiler(options_)) {}

Command Commands::sources() const {
  Command sources{options_.file};
  append(sources, options_.sources);
  return sources;
}

Language Commands::language_for(const std::string& source) const {
  const Language language = source == options_.file ? Language::cxx : language_of(source);
  const bool on_host = toolchain_ == Toolchain::host;
  if (language == Language::c && (target_.c_as_cxx || !on_host)) {
    return Language::cxx;
  }
  return language == Language::fortran && !on_host ? Language::other : language;
}

bool Commands::is_c_family(const std::string& source) const {
  return language_for(source) == Language::cxx || language_for(source) == Language::c;
}

std::vector<Command> Commands::preprocessing_options() const {
  switch (toolchain_) {
    case Toolchain::nvcc: return {{"-E"}, {"-E", "-Xcompiler", "-U__CUDA_ARCH__"}};
    case Toolchain::hipcc: return {{"-E", "--cuda-device-only"}, {"-E", "--cuda-host-only"}};
    default: return {{"-E", "-fpch-preprocess"}};
  }
}

std::string Commands::dry_run_option() const {
  return toolchain_ == Toolchain::nvcc ? "--dryrun" : "-###";
}

Command Commands::compile(const std::string& source, const Command& step) const {
  Command compiling = command({source}, step, false);
  // The flags may name libraries, which clang would warn of, and -Werror refuse.
  if (toolchain_ == Toolchain::hipcc ||
      (toolchain_ == Toolchain::host && language_for(source) != Language::fortran &&
       likely_instrumentation(options_) == Instrumentation::clang)) {
    compiling.emplace_back("-Qunused-arguments");
  }
  return compiling;
}

Command Commands::link(const Command& inputs, const Command& step) const {
  return command(inputs, step, true);
}

Command Commands::runtime_query() const {
  Command query = toolchain_ == Toolchain::nvcc && !options_.compiler.empty()
                      ? host_compiler(options_)
                  : toolchain_ == Toolchain::host ? compiler_
                                                  : Command{"/usr/bin/env", "g++"};
  query.emplace_back("-print-file-name=libstdc++.so");
  return query;
}

/// The adapter is in the toolchain's language whatever its name. For nvcc all sources then are.
Command Commands::naming(const Command& inputs) const {
  Command words;
  for (const std::string& input : inputs) {
    if (toolchain_ == Toolchain::nvcc && input == inputs.front() && !is_linkable(input)) {
      append(words, {"-x", "cu", as_operand(input)});
    } else if (input == options_.file) {
      append(words, {"-x", toolchain_ == Toolchain::hipcc ? "hip" : "c++", as_operand(input), "-x",
                     "none"});
    } else if (language_for(input) == Language::c) {
      append(words, {"-x", "c", as_operand(input), "-x", "none"});
    } else {
      words.push_back(as_operand(input));
    }
  }
  return words;
}

Command Commands::instrumenting_options(const Command& inputs, Language language,
                                        bool links) const {
  if (target_.instrumentation == Instrumentation::none) {
    return {};
  }
  const bool is_fortran = language == Language::fortran;
  Command options = installed_options(
      target_.instrumentation == Instrumentation::clang && !is_fortran ? "clang" : "gcc");
  if (target_.announced &&
      std::ranges::any_of(inputs, [&](const std::string& input) { return is_c_family(input); })) {
    append(options, {"-include", header_folder() / "atomverify/module/announcements.h"});
  }
  append(options, links ? installed_options("hooks") : Command{});
  // Most Fortran is not preprocessed, and this command links no runtime anyway.
  for (std::string& option : options) {
    option = is_fortran && option.starts_with("-Wp,") ? option.substr(4) : option;
  }
  return options;
}

Command Commands::command(const Command& inputs, const Command& step, bool links) const {
  const Recipe& recipe = target_.backend.recipe();
  const Language language = links ? Language::cxx : language_for(inputs.front());
  Command command = language == Language::fortran ? fortran_compiler() : compiler_;
  append(command, unless_defined_by(options_, filled_in(recipe.options, target_)));
  append(command, step);
  append(command, preprocessor_options(options_, target_));
  append(command, naming(inputs));
  const auto search_when_loading = [&](const std::vector<std::string>& folders) {
    for (const std::string& folder : links ? folders : Command{}) {
      append(command, {"-Xlinker", "-rpath", "-Xlinker", options_.directory / folder});
    }
  };
  if (links) {
    append(command, target_.is_program ? Command{} : filled_in(recipe.link_options, target_));
  }
  search_when_loading(values_of(options_.flags, "-L"));
  append(command,
         toolchain_ == Toolchain::nvcc ? host_flags_for_nvcc(options_.flags) : options_.flags);
  const auto is_fortran = [&](const std::string& source) {
    return language_for(source) == Language::fortran;
  };
  if (links && std::ranges::any_of(options_.sources, is_fortran)) {
    command.emplace_back("-lgfortran");
  }
  search_when_loading(runtime_folders_);
  if (links && !runtime_folders_.empty()) {
    // Or an older runtime on LD_LIBRARY_PATH would come first.
    append(command, {"-Xlinker", "--disable-new-dtags"});
  }
  if (toolchain_ == Toolchain::nvcc) {
    guard_from_shell(command);
  }
  if (toolchain_ != Toolchain::host) {
    append(command, options_.device_flags);
  }
  if (target_.is_program && language == Language::cxx) {
    const bool is_clang = likely_instrumentation(options_) == Instrumentation::clang;
    append(command, {"-w", "-ftemplate-backtrace-limit=0"});
    append(command, is_clang ? Command{"-ferror-limit=0", "-fno-spell-checking"}
                             : Command{"-fmax-errors=0", "-fno-diagnostics-show-caret"});
  }
  if (target_.instrumentation != Instrumentation::none) {
    // A linker cannot both strip a module and keep its relocations.
    std::erase_if(command, [](const std::string& word) {
      return word == "-s" || word == "-Wl,-s" || word == "-Wl,--strip-all";
    });
  }
  append(command, instrumenting_options(inputs, language, links));
  if (toolchain_ == Toolchain::host) {
    keep_standard_of(language == Language::other ? Language::cxx : language, command);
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
