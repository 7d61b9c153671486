#include "adapter/build_error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <filesystem>
#include <optional>
#include <span>
#include <sstream>
#include <vector>

namespace atomverify {
namespace {

using Lines = std::vector<std::string>;

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    lines.push_back(line.substr(0, line.find_last_not_of('\r') + 1));
  }
  return lines;
}

bool holds(const std::string& line, std::string_view part) {
  return line.find(part) != std::string::npos;
}

bool is_error(const std::string& line) {
  return holds(line, "error: ") || holds(line, "): error") || holds(line, "undefined reference");
}

/// The line number in `name:12` or, as nvcc writes it, `name(12)`.
std::optional<std::size_t> mention_of(const std::string& name, const std::string& line) {
  for (auto at = line.find(name); at != std::string::npos; at = line.find(name, at + 1)) {
    const std::size_t after = at + name.size();
    std::size_t number = 0;
    if ((at == 0 || line[at - 1] == '/' || line[at - 1] == ' ') && after + 1 < line.size() &&
        (line[after] == ':' || line[after] == '(') &&
        std::from_chars(&line[after + 1], line.data() + line.size(), number).ec == std::errc()) {
      return number;
    }
  }
  return std::nullopt;
}

/// g++ tells how it got to an error before the error, and clang after it. An #include is blamed
/// only if nothing else is.
std::optional<std::size_t> blamed_line(const std::string& name, const Lines& lines,
                                       std::size_t error) {
  const auto starts_another = [&](std::size_t i) {
    return is_error(lines[i]) || holds(lines[i], "warning: ");
  };
  std::vector<std::size_t> nearest{error};
  for (std::size_t i = error; i > 0 && !starts_another(i - 1); --i) {
    nearest.push_back(i - 1);
  }
  for (std::size_t i = error + 1; i < lines.size() && !starts_another(i); ++i) {
    nearest.push_back(i);
  }
  std::stable_partition(nearest.begin(), nearest.end(), [&](std::size_t i) {
    return !holds(lines[i], "included from ") && !holds(lines[i], "    from ");
  });
  for (const std::size_t i : nearest) {
    if (const auto number = mention_of(name, lines[i])) {
      return number;
    }
  }
  return std::nullopt;
}

/// A name stands between these two texts of a line. Every kind of quote is written as '.
struct Wording {
  std::string_view before;
  std::string_view after;
};

Lines names_in(std::string diagnostics, std::initializer_list<Wording> wordings) {
  for (const char* quote : {"‘", "’", "`", "\""}) {
    boost::replace_all(diagnostics, quote, "'");
  }
  Lines names;
  for (const std::string& text : lines_of(diagnostics)) {
    const std::string line = text + '\n';
    for (const auto& [before, after] : wordings) {
      const std::size_t start = line.find(before);
      const std::size_t end =
          start == std::string::npos ? start : line.find(after, start + before.size());
      if (end != std::string::npos) {
        std::string name = line.substr(start + before.size(), end - start - before.size());
        if (std::ranges::count(names, name) == 0) {
          names.push_back(std::move(name));
        }
        break;
      }
    }
  }
  return names;
}

std::string listed(std::string_view label, const Lines& names, std::string_view remedy) {
  constexpr std::size_t shown_names = 40;
  if (names.empty()) {
    return "";
  }
  const std::size_t shown = std::min(names.size(), shown_names);
  return fmt::format(
      "\n{}: {:.300}{}\n  {}\n", label, fmt::join(std::span(names).first(shown), ", "),
      shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "", remedy);
}

std::string remedy_for_undefined(const Lines& symbols) {
  static constexpr std::pair<std::string_view, std::string_view> runtimes[] = {
      {"__atomic_", "The __atomic_ functions need --flags -latomic."},
      {"_gfortran_", "The Fortran runtime needs --flags -lgfortran."},
      {"GOMP_", "OpenMP needs --backend omp."},
      {"omp_", "OpenMP needs --backend omp."}};
  std::string remedy =
      "Give the file that defines them with --source FILE, or the library with --flags "
      "\"-L FOLDER -l NAME\".";
  for (const auto& [prefix, advice] : runtimes) {
    for (const std::string& symbol : symbols) {
      if (symbol.starts_with(prefix) && !holds(remedy, advice)) {
        remedy += fmt::format("\n  {}", advice);
      }
    }
  }
  // Only a C++ name shows its parameters.
  const auto may_be_c = [](const std::string& symbol) {
    return holds(symbol, "(") && !holds(symbol, "::") && !holds(symbol, "<");
  };
  if (std::ranges::any_of(symbols, may_be_c)) {
    remedy +=
        "\n  If they are C or Fortran, declare them, or include their header, in extern \"C\" { }.";
  }
  return remedy;
}

/// Such as "ld: lib.a(one.o): relocation R_X86_64_32 against `x' can not be used when making a
/// shared object; recompile with -fPIC".
Lines files_that_are_not_position_independent(const Lines& lines) {
  Lines files;
  for (const std::string& line : lines) {
    const std::size_t end = line.find(": relocation ");
    if (end != std::string::npos && holds(line, "recompile with -fPIC")) {
      const std::size_t tool = line.rfind(": ", end - 1);
      const std::size_t start = tool == std::string::npos ? 0 : tool + 2;
      const std::string file = line.substr(start, end - start);
      if (std::ranges::count(files, file) == 0) {
        files.push_back(file);
      }
    } else if (files.empty() && holds(line, "recompile with -fPIC")) {
      files.emplace_back("an object or a static library");
    }
  }
  return files;
}

}  // namespace

std::vector<std::string> missing_headers(const std::string& diagnostics) {
  return names_in(diagnostics, {{"fatal error: ", ": No such file"},
                                {"fatal error: '", "' file not found"},
                                {"cannot open source file '", "'"}});
}

std::vector<std::string> undeclared_names(const std::string& diagnostics) {
  return names_in(diagnostics, {{"error: '", "' was not declared"},
                                {"error: '", "' has not been declared"},
                                {"error: '", "' is not a member of"},
                                {"error: '", "' in namespace '"},
                                {"error: '", "' does not name a type"},
                                {"error: there are no arguments to '", "'"},
                                {"undeclared identifier '", "'"},
                                {"unknown type name '", "'"},
                                {"no member named '", "'"},
                                {"no template named '", "'"},
                                {"no type named '", "'"},
                                {"identifier '", "' is undefined"},
                                {"has no member '", "'"}});
}

std::vector<std::string> undefined_symbols(const std::string& diagnostics) {
  return names_in(diagnostics, {{"ndefined reference to '", "'"},
                                {"undefined symbol: ", "\n"},
                                {"Unresolved extern function '", "'"}});
}

std::string describe_diagnostics(const std::string& diagnostics) {
  constexpr std::size_t shown_lines = 30;
  const Lines lines = lines_of(diagnostics);
  const auto error = std::ranges::find_if(lines, is_error);
  const Lines undefined = undefined_symbols(diagnostics);
  std::string text = error == lines.end() ? "" : fmt::format("{:.600}\n", *error);
  text +=
      listed("Header not found", missing_headers(diagnostics), "Give its folder with -I FOLDER.");
  text += listed("Not declared", undeclared_names(diagnostics),
                 "Check the spelling, the #include lines, and any -D that the library needs.");
  text += listed("Not defined", undefined, remedy_for_undefined(undefined));
  text +=
      listed("Not position-independent", files_that_are_not_position_independent(lines),
             "An adapter is built as a shared module. Compile the library with -fPIC (in CMake, "
             "-DCMAKE_POSITION_INDEPENDENT_CODE=ON),\n  or give its sources with --source.");
  text += "\nThe compiler said:\n";
  for (const std::string& line : std::span(lines).first(std::min(lines.size(), shown_lines))) {
    text += fmt::format("  {:.600}\n", line);
  }
  if (lines.size() > shown_lines) {
    text += fmt::format("  ... and {} more lines\n", lines.size() - shown_lines);
  }
  return text;
}

std::string explain_build_error(const std::string& adapter, const std::string& source,
                                const std::string& diagnostics) {
  const Lines lines = lines_of(diagnostics);
  const auto error = std::ranges::find_if(lines, is_error);
  std::string text = fmt::format("{}: the adapter does not build\n", adapter);
  if (error != lines.end()) {
    const Lines source_lines = lines_of(source);
    const auto number = blamed_line(std::filesystem::path(adapter).filename(), lines,
                                    static_cast<std::size_t>(error - lines.begin()));
    if (number && *number >= 1 && *number <= source_lines.size()) {
      text = fmt::format("{}:{}: the adapter does not build\n{:>5} | {:.200}\n", adapter, *number,
                         *number, source_lines[*number - 1]);
    }
  }
  return text + describe_diagnostics(diagnostics);
}

}  // namespace atomverify
