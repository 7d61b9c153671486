#include "cli/outputs.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <set>

#include "page/page.hpp"
#include "saved/github.hpp"
#include "saved/junit.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"

namespace atomverify {
namespace {

struct Format {
  std::string_view option;
  std::optional<std::string> Outputs::* path;
  std::string (*render)(const Outputs&, const std::string& report_json);
};

constexpr std::array formats{
    Format{"--json", &Outputs::json, [](const Outputs&, const std::string& json) { return json; }},
    Format{"--junit", &Outputs::junit,
           [](const Outputs&, const std::string& json) { return junit_text(json); }},
    Format{"--html", &Outputs::html,
           [](const Outputs&, const std::string& json) { return html_page(json); }},
    Format{"--write-expect", &Outputs::expectations,
           [](const Outputs& outputs, const std::string& json) {
             return expectations_text(json, outputs.earlier);
           }}};

}  // namespace

bool Outputs::takes_standard_output() const {
  return std::ranges::any_of(formats,
                             [&](const Format& format) { return this->*format.path == "-"; });
}

void Outputs::number_for(Shard shard, bool always) {
  const std::string number = std::to_string(shard.index);
  for (const Format& format : formats) {
    std::optional<std::string>& path = this->*format.path;
    if (!path || path->empty() || path == "-") {
      continue;
    }
    if (always && path->find("{shard}") == std::string::npos) {
      path->insert(path->size() - std::filesystem::path(*path).extension().string().size(),
                   ".{shard}");
    }
    boost::replace_all(*path, "{shard}", number);
  }
}

void Outputs::check(const std::vector<std::string>& inputs) const {
  std::set<std::filesystem::path> taken;
  for (const Format& format : formats) {
    const std::optional<std::string>& path = this->*format.path;
    if (!path) {
      continue;
    }
    if (path->empty()) {
      throw Error("{} takes a file, or - for standard output", format.option);
    }
    if (!taken.insert(std::filesystem::absolute(*path).lexically_normal()).second) {
      throw Error("{} {} would overwrite another report", format.option, *path);
    }
    if (path == "-") {
      continue;
    }
    for (const std::string& input : inputs) {
      if (std::error_code missing; std::filesystem::equivalent(*path, input, missing)) {
        throw Error("{} {} would overwrite an input", format.option, *path);
      }
    }
    require_writable(*path);
  }
}

void Outputs::write(const std::string& report_json) const {
  std::exception_ptr failure;
  for (const Format& format : formats) {
    try {
      if (const auto& path = this->*format.path; path == "-") {
        print(format.render(*this, report_json));
      } else if (path) {
        write_whole(*path, format.render(*this, report_json));
      }
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

void tell_github(const Outputs& outputs, const std::string& report_json) {
  const char* on_actions = std::getenv("GITHUB_ACTIONS");
  if (on_actions == nullptr || std::string_view(on_actions) != "true") {
    return;
  }
  std::fputs(github_annotations(report_json).c_str(),
             outputs.takes_standard_output() ? stderr : stdout);
  if (const char* summary = std::getenv("GITHUB_STEP_SUMMARY")) {
    if (!(std::ofstream(summary, std::ios::app) << github_summary(report_json) << std::flush)) {
      complain(fmt::format("cannot add to the job's summary in {}", summary));
    }
  }
}

void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

void require_printed() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw Error("cannot write to standard output");
  }
}

void complain(const std::string& message) {
  std::fputs(("error: " + message + '\n').c_str(), stderr);
}

}  // namespace atomverify
