#include "adapter/subject.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "adapter/build.hpp"
#include "adapter/commands.hpp"
#include "adapter/runtimes.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"

namespace atomverify {

namespace {

/// The last line of a module and of its twin; see cmake/package/stamp.cmake.
std::string stamp_of(const std::filesystem::path& module) {
  const std::string bytes = read_file(module);
  const std::size_t start = bytes.rfind("\natomverify build ");
  return start == std::string::npos ? "" : bytes.substr(start);
}

Module users_module(const std::filesystem::path& path, Instrumentation instrumentation) {
  const auto twin = std::filesystem::path(path).replace_extension(".instrumented.so");
  Module module{.path = instrumentation == Instrumentation::none ? path : twin};
  require_readable(module.path, "the module");
  if (const std::string stamp = stamp_of(path);
      std::filesystem::exists(twin) && (stamp.empty() || stamp != stamp_of(twin))) {
    throw Error(
        "{} is not from the same build as {}; build both again with this atomverify's CMake "
        "functions, and do not strip them",
        twin.string(), path.filename().string());
  }
  Files files = resolve_libraries(module);
  files.insert(module.path);
  module.sources = digest_of_files(files);
  return module;
}

/// Our driver, and the source that it is to give to the device's compiler.
Module opencl_module(const Subject& subject, const BuildTarget& target,
                     const std::filesystem::path& folder) {
  const AdapterOptions options =
      subject.adapter
          ? *subject.adapter
          : AdapterOptions{
                .file = fmt::format("{}.cl", builtin_subject(subject.name, target.backend).name),
                .directory = folder};
  Module module{.path = folder / "driver.so",
                .command = opencl_arguments(options, target),
                .source = options.directory / options.file};
  if (!std::filesystem::exists(module.path)) {
    throw Unavailable("verify was built without the OpenCL loader");
  }
  if (subject.adapter) {
    require_inputs(options);
    module.sources =
        digest_of_files(reachable_by_include(module.source, values_of(module.command, "-I")));
  }
  return module;
}

}  // namespace

std::span<const BuiltinSubject> builtin_subjects() {
  static constexpr BuiltinSubject subjects[] = {
#include "builtin_subjects.inc"
  };
  return subjects;
}

const BuiltinSubject& builtin_subject(std::string_view name, Backend backend) {
  std::vector<std::string_view> choices;
  std::vector<std::string_view> elsewhere;
  for (const BuiltinSubject& subject : builtin_subjects()) {
    const bool matches = name.empty() ? subject.native : subject.name == name;
    if (subject.backend == backend) {
      if (matches) {
        return subject;
      }
      choices.push_back(subject.name);
    } else if (matches) {
      elsewhere.push_back(name_of(subject.backend));
    }
  }
  if (elsewhere.empty()) {
    throw Error("unknown subject '{}'; on {} choose from: {}", name, name_of(backend),
                fmt::join(choices, ", "));
  }
  throw Error("subject '{}' runs on {}; on {} choose from: {}", name, fmt::join(elsewhere, ", "),
              name_of(backend), fmt::join(choices, ", "));
}

bool suits(const Subject& subject, Backend backend) {
  if (subject.module) {
    return !backend.recipe().takes_opencl_c();
  }
  if (!subject.adapter) {
    return std::ranges::any_of(builtin_subjects(), [&](const BuiltinSubject& row) {
      return row.backend == backend && (subject.name.empty() || row.name == subject.name);
    });
  }
  const auto extension = std::filesystem::path(subject.adapter->file).extension();
  return (extension == ".cl" || extension == ".CL") == backend.recipe().takes_opencl_c();
}

std::optional<AdapterOptions> adapter_to_compile(const Subject& subject, Backend backend) {
  if (backend.recipe().takes_opencl_c()) {
    return std::nullopt;
  }
  if (subject.is_builtin() && !backend.recipe().prebuilt) {
    return AdapterOptions{
        .file = fmt::format("subjects/{}.cpp", builtin_subject(subject.name, backend).name),
        .directory = library_folder()};
  }
  return subject.adapter;
}

Module module_of(const Subject& subject, const BuildTarget& target) {
  if (subject.module) {
    return users_module(*subject.module, target.instrumentation);
  }
  const Backend backend = target.backend;
  if (const auto adapter = adapter_to_compile(subject, backend)) {
    return build_adapter(*adapter, target);
  }
  const std::filesystem::path folder = library_folder() / name_of(backend);
  if (backend.recipe().takes_opencl_c()) {
    return opencl_module(subject, target, folder);
  }
  const bool system_scope = backend->has_device_memory() && target.scope == Scope::system;
  const char* variant = target.instrumentation != Instrumentation::none ? ".instrumented"
                        : system_scope                                  ? ".system"
                                                                        : "";
  const auto path =
      folder / fmt::format("{}{}.so", builtin_subject(subject.name, backend).name, variant);
  if (const Toolchain toolchain = backend.recipe().toolchain;
      toolchain != Toolchain::host && !std::filesystem::exists(path)) {
    throw Unavailable("verify was built without {}",
                      toolchain == Toolchain::nvcc ? "nvcc" : "hipcc");
  }
  return {.path = path};
}

Command build_arguments(const AdapterOptions& options) {
  Command arguments;
  const auto add = [&](const char* option, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      if (!value.empty()) {
        arguments.insert(arguments.end(), {option, value});
      }
    }
  };
  add("-I", options.include_folders);
  add("-D", options.definitions);
  add("--source", options.sources);
  add("--compiler", {options.compiler});
  add("--flags", {join_words(options.flags)});
  add("--device-compiler", {options.device_compiler});
  add("--device-flags", {join_words(options.device_flags)});
  return arguments;
}

}  // namespace atomverify
