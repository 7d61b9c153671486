#include "starter/library.hpp"

#include <algorithm>

#include "adapter/build_error.hpp"
#include "adapter/commands.hpp"
#include "adapter/tool.hpp"
#include "system/environment.hpp"
#include "system/files.hpp"

namespace atomverify::starter {

namespace fs = std::filesystem;

namespace {

constexpr std::uintmax_t max_header_megabytes = 4;

/// The backend that runs the same code with a host compiler.
Backend on_the_host(Backend backend) {
  for (const Backend other : all_of<Backend>()) {
    if (backend.recipe().toolchain != Toolchain::host && other->stand_in_headers &&
        other->architecture_prefix == backend->architecture_prefix) {
      return other;
    }
  }
  if (backend.recipe().toolchain != Toolchain::host) {
    throw Error("init writes C++ adapters, which --backend {} does not take", name_of(backend));
  }
  return backend;
}

/// The likeliest first: an emulation whose vendor the header names.
std::vector<Backend> backends_to_try(const StarterRequest& request, const std::string& text) {
  if (request.backend) {
    return {on_the_host(*request.backend)};
  }
  std::vector<Backend> backends;
  for (const Backend backend : all_of<Backend>()) {
    if (backend == Backend{}
            ? request.architecture.empty()
            : backend->stand_in_headers && (request.architecture.empty() ||
                                            backend->takes_architecture(request.architecture))) {
      backends.push_back(backend);
    }
  }
  const Words words = words_of(text + " " + request.headers.back());
  std::ranges::stable_sort(backends, {}, [&](Backend backend) {
    const std::string vendor = words_of(name_of(backend)).front();
    return backend == Backend{} ? 0 : has_any(words, {vendor, vendor + "cc"}) ? 1 : 2;
  });
  return backends;
}

/// The folder, at or above the header's or an `include` in one of those, that holds the file.
std::optional<std::string> folder_holding(const std::string& file, const fs::path& header) {
  for (fs::path folder = fs::absolute(header).lexically_normal(); folder.has_relative_path();) {
    folder = folder.parent_path();
    for (const fs::path& place : {folder, folder / "include"}) {
      if (std::error_code unreadable; fs::is_regular_file(place / file, unreadable)) {
        return header.is_absolute() ? place : fs::proximate(place);
      }
    }
  }
  return std::nullopt;
}

/// g++ has a <stdatomic.h> for C++ from C++23 on. Before that standard, clang has C's own.
Library in_c11(Library library) {
  const bool is_clang = likely_instrumentation(library.options) == Instrumentation::clang;
  std::ranges::copy(is_clang ? Command{"-std=gnu++20"} : Command{"-std=gnu++2b", "-fpermissive"},
                    std::back_inserter(library.options.flags));
  library.is_c11 = true;
  return library;
}

/// The ways in which the headers might compile on their backend, the best first.
std::vector<Library> dialects_of(const Library& library) {
  std::vector<Library> dialects{library};
  const Backend backend = library.target.backend;
  const auto names_version = [](const std::string& word) {
    return has_any(words_of(word), {"version"});
  };
  if (backend->stand_in_headers) {
    if (!backend->newer_release.empty() &&
        std::ranges::none_of(library.options.definitions, names_version) &&
        std::ranges::none_of(library.options.flags, names_version)) {
      dialects.insert(dialects.begin(), library)
          ->options.definitions.emplace_back(backend->newer_release);
    }
  } else if (fs::path(library.headers.back()).extension() == ".h") {
    dialects.push_back(in_c11(library));
    // Only clang takes `_Atomic int` in C++.
    if (Library with_clang = library; library.options.compiler.empty() && find_program("clang++")) {
      with_clang.options.compiler = "clang++";
      dialects.push_back(in_c11(with_clang));
    }
  }
  return dialects;
}

class Surveyor {
 public:
  /// Nothing if the headers do not compile so.
  std::optional<Survey> read(Library library) {
    ToolOutput preprocessor = run(library, {"-E", "-dD"});
    while (!preprocessor.status.succeeded()) {
      const Words missing = missing_headers(preprocessor.errors);
      const auto folder =
          missing.empty() ? std::nullopt : folder_holding(missing[0], library.headers.back());
      if (!folder || std::ranges::count(library.options.include_folders, *folder) > 0) {
        return fail(preprocessor);
      }
      library.options.include_folders.push_back(*folder);
      preprocessor = run(library, {"-E", "-dD"});
    }
    if (const ToolOutput check = run(library, {"-fsyntax-only"}); !check.status.succeeded()) {
      return fail(check);
    }
    const Declarations declarations = declarations_in(preprocessor.out, scratch_.path());
    library.needs_c_linkage =
        !declarations.knows_cxx && !library.target.backend->stand_in_headers &&
        fs::path(library.headers.back()).extension() == ".h" &&
        std::ranges::none_of(library.options.sources, [](const std::string& source) {
          return language_of(source) == Language::cxx;
        });
    Survey survey{.library = library};
    survey.guesses = guesses_for(declarations, survey.omissions);
    return survey;
  }

  /// Nothing if they compile in none.
  std::optional<Survey> read_in_any_dialect(const Library& library) {
    for (const Library& dialect : dialects_of(library)) {
      if (std::optional<Survey> survey = read(dialect)) {
        return survey;
      }
    }
    return std::nullopt;
  }

  /// Of the first failure that is not for lack of a GPU vendor's keyword or header.
  [[nodiscard]] const std::string& diagnostics() const { return diagnostics_; }

 private:
  ToolOutput run(const Library& library, const Command& step) {
    const AdapterOptions options =
        library.options_for(fmt::format("#include <atomverify/starter/trial.hpp>\n{}\n{}",
                                        library_mark, library.includes()),
                            scratch_.path() / "headers.cpp");
    return Tool({.command = Commands(options, library.target).compile(options.file, step),
                 .log = scratch_.path() / "log",
                 .directory = options.directory})
        .finish();
  }

  std::nullopt_t fail(const ToolOutput& output) {
    if (diagnostics_.empty() || (is_device_code_ && !lacks_device(output.errors))) {
      diagnostics_ = output.errors.empty() ? output.status.describe() : output.errors;
      is_device_code_ = lacks_device(output.errors);
    }
    return std::nullopt;
  }

  static bool lacks_device(const std::string& diagnostics) {
    Words missing = undeclared_names(diagnostics);
    std::ranges::copy(missing_headers(diagnostics), std::back_inserter(missing));
    return std::ranges::any_of(missing, [](const std::string& name) {
      return name == "__device__" || name == "__host__" || name == "__forceinline__" ||
             name.starts_with("cuda") || name.starts_with("hip");
    });
  }

  ScratchFolder scratch_{cache_folder()};
  std::string diagnostics_;
  bool is_device_code_ = false;
};

}  // namespace

std::string Library::includes(const fs::path& folder) const {
  std::string lines;
  for (const fs::path header : headers) {
    const fs::path path = folder.empty() || header.is_absolute() ? fs::absolute(header)
                          : folder == "."                        ? header
                                                                 : fs::proximate(header, folder);
    if (path.string().find_first_of("\"\r\n") != std::string::npos) {
      throw Error("cannot include {}: its path has a quote or a line break", path.string());
    }
    lines += fmt::format("#include \"{}\"\n", path.string());
  }
  return (is_c11 ? "#include <atomverify/c11.hpp>\n" : "") +
         (needs_c_linkage ? "extern \"C\" {\n" + lines + "}\n" : lines);
}

AdapterOptions Library::options_for(const std::string& source, const fs::path& file) const {
  write_whole(file, source);
  AdapterOptions all = options;
  all.file = file;
  return all;
}

Survey survey(const StarterRequest& request) {
  std::string text;
  for (const std::string& header : request.headers) {
    text += read_within(header, "the header", max_header_megabytes);
  }
  Surveyor surveyor;
  std::optional<Survey> first;
  for (const Backend backend : backends_to_try(request, text)) {
    const std::string architecture = backend->takes_architecture(request.architecture)
                                         ? request.architecture
                                         : std::string(backend->default_architecture);
    std::optional<Survey> found = surveyor.read_in_any_dialect(
        {request.headers, request.options, {.backend = backend, .architecture = architecture}});
    if (found && !found->guesses.empty()) {
      return *found;
    }
    first = first ? first : found;
  }
  if (!first) {
    throw Error(
        "{} does not compile. Give init the -I, -D and --flags that it needs, and name before it "
        "any header that must come first\n{}",
        request.headers.back(), describe_diagnostics(surveyor.diagnostics()));
  }
  return *first;
}

}  // namespace atomverify::starter
