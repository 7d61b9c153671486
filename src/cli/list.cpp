#include "cli/list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "adapter/subject.hpp"
#include "findings/defect.hpp"
#include "host/cores.hpp"
#include "report/notation.hpp"

namespace atomverify {
namespace {

std::string backends_text() {
  std::string text = "Backends\n";
  for (const Backend backend : all_of<Backend>()) {
    text += fmt::format("  {:<9} available: {}; native subject {}\n", name_of(backend),
                        counted(usable_cores().size(), "core"), builtin_subject("", backend).name);
  }
  return text;
}

std::string subjects_text() {
  std::string text = "Subjects\n";
  const auto subjects = builtin_subjects();
  for (auto row = subjects.begin(); row != subjects.end();) {
    const BuiltinSubject& subject = *row;
    std::vector<Backend> backends;
    for (; row != subjects.end() && row->name == subject.name; ++row) {
      backends.push_back(row->backend);
    }
    text +=
        fmt::format("  {} ({})\n      {}\n", subject.name, list_names(backends), subject.summary);
  }
  return text;
}

}  // namespace

std::string list_text() {
  return fmt::format("{}\n{}\nOperations\n  {}\n\nTypes\n  {}\n\nEngines\n  {}\n", backends_text(),
                     subjects_text(), list_names(all_of<Operation>(), " "),
                     list_names(all_of<ValueType>(), " "), list_names(all_of<Engine>(), " "));
}

}  // namespace atomverify
