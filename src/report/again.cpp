#include "report/again.hpp"

#include <fmt/format.h>

#include "report/notation.hpp"

namespace atomverify {

Command command_to_repeat(const Request& request, const Result& result, const Finding& finding) {
  Command command{"verify"};
  const auto add = [&](const char* option, std::string_view value) {
    if (!value.empty()) {
      command.insert(command.end(), {option, std::string(value)});
    }
  };
  const auto add_each = [&](const char* option, const std::vector<std::string>& values) {
    std::ranges::for_each(values, [&](const std::string& value) { add(option, value); });
  };
  add("--case", name_of(request.cases.size() == 1 ? request.cases.front() : finding.weakest));
  add("--backend", name_of(result.backend));
  if (const auto& adapter = result.subject.adapter) {
    add("--adapter", adapter->file);
    add_each("-I", adapter->include_folders);
    add_each("-D", adapter->definitions);
    add_each("--source", adapter->sources);
    add("--compiler", adapter->compiler);
    add("--flags", join_words(adapter->flags));
    add("--device-compiler", adapter->device_compiler);
    add("--device-flags", join_words(adapter->device_flags));
  } else {
    add(result.subject.module ? "--module" : "--subject", result.subject.name);
  }
  add("--arch", request.architecture_for(result.backend));
  if (const auto& unmet = finding.witness.unmet) {
    add("--require",
        fmt::format("{}={}", name_of(unmet->required.policy), name_of(unmet->required.side)));
  }
  if (finding.witness.kind == FindingKind::data_race) {
    command.emplace_back("--fail-on-race");
  }
  if (result.backend->has_device_memory()) {
    add("--device", result.device.name);
    add("--memory", result.device.memory == Memory::global ? "" : name_of(result.device.memory));
    add("--scope", result.device.scope == Scope::device ? "" : name_of(result.device.scope));
  }
  const EntrySet entry_set = entries_in(finding.witness.scenario);
  add("--ops", list_names(labels_of(result.description.entries, entry_set, operation_label), ","));
  add("--types", list_names(labels_of(result.description.entries, entry_set, type_label), ","));
  if (const int threads = finding.witness.scenario.threads();
      threads > 2 && result.backend->runs_on != RunsOn::device) {
    add("--threads", std::to_string(threads));
  }
  add("--seed", std::to_string(request.seed));
  return command;
}

}  // namespace atomverify
