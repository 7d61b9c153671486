#include <nlohmann/json.hpp>

#include "cli/values.hpp"
#include "report/json_report.hpp"
#include "saved/report_file.hpp"
#include "system/errors.hpp"

namespace atomverify {
namespace {

using Json = nlohmann::json;

template <Named Enum>
Enum enum_at(const Json& json, const char* field) {
  const auto name = json.at(field).get<std::string>();
  if (const auto value = named<Enum>(name)) {
    return *value;
  }
  throw Error("unknown {} '{}'", field, name);
}

const Json::array_t& array_at(const Json& json, const char* field) {
  return json.at(field).get_ref<const Json::array_t&>();
}

Bits bits_of(const Json& json) {
  const auto text = json.get<std::string>();
  const std::size_t digits = text.size() - 2;
  if (!text.starts_with("0x") || digits < 1 || digits > 2 * sizeof(Bits) ||
      text.find_first_not_of("0123456789abcdefABCDEF", 2) != std::string::npos) {
    throw Error("'{:.50}' is not a hexadecimal value of up to 16 bytes", text);
  }
  const std::string padded = std::string(2 * sizeof(Bits) - digits, '0') + text.substr(2);
  return (Bits{std::stoull(padded.substr(0, 16), nullptr, 16)} << 64) |
         std::stoull(padded.substr(16), nullptr, 16);
}

Step read_step(const Json& json, std::size_t thread, std::vector<EntryKey>& keys) {
  // What an adapter defines is known by its name and its number of operands, or by its storage.
  constexpr std::array user_operations{Operation::user_nullary, Operation::user_unary,
                                       Operation::user_binary};
  Step step{.entry = bystander,
            .operation = json.value("user_operation", false)
                             ? user_operations.at(json.at("operands").size())
                             : enum_at<Operation>(json, "operation"),
            .type = enum_at<ValueType>(json, json.contains("stored_as") ? "stored_as" : "type"),
            .form = Form::nothing,
            .thread = static_cast<std::uint8_t>(std::min<std::size_t>(thread, max_threads)),
            .offset = static_cast<std::uint8_t>(
                std::min<std::size_t>(json.at("offset").get<std::size_t>(), block_size))};
  step.result_unused = json.value("result_unused", false);
  const int operands = operand_count(step.operation);
  step.operands = {operands >= 1 ? bits_of(json.at("operands").at(0)) : 0,
                   operands == 2 ? bits_of(json.at("operands").at(1)) : 0};
  if (json.value("bystander", false)) {
    step.operation = Operation::store;
  } else {
    step.entry = static_cast<EntryIndex>(keys.size());
    keys.push_back({json.at("operation"), json.at("cxx_type"), json.at("listing")});
  }
  return step;
}

SavedWitness read_witness(const Json& finding) {
  const Json& json = finding.at("witness");
  SavedWitness saved{.id = finding.at("id")};
  Witness& witness = saved.witness;
  witness = {.kind = enum_at<FindingKind>(finding, "kind"),
             .engine = enum_at<Engine>(finding, "engine"),
             .scenario = {bits_of(json.at("initial")), {}},
             .seen = json.at("seen"),
             .rounds = json.at("rounds"),
             .shrunk = json.at("shrunk")};
  if (json.contains("required")) {
    witness.unmet = Unmet{{enum_at<Policy>(json.at("required"), "policy"),
                           enum_at<Side>(json.at("required"), "side")}};
  }
  if (json.contains("interleaving")) {
    witness.interleaving.emplace();
  }
  std::size_t thread = 0;
  for (const Json& steps : array_at(json, "threads")) {
    for (const Json& step : steps) {
      witness.scenario.steps.push_back(read_step(step, thread, saved.keys));
    }
    ++thread;
  }
  if (!is_well_formed(witness.scenario) || saved.keys.empty() || witness.seen == 0) {
    throw Error("the witness of {} is not a valid scenario", saved.id);
  }
  return saved;
}

SavedResult read_result(const Json& json) {
  SavedResult result{{enum_at<Backend>(json, "backend"), {json.at("subject"), std::nullopt}}};
  if (json.contains("architecture")) {
    result.architecture = parse_architecture(json.at("architecture"));
  }
  if (json.contains("device")) {
    const Json& device = json.at("device");
    result.device = {device.at("choice"), enum_at<Memory>(device, "memory"),
                     enum_at<Scope>(device, "scope")};
  }
  if (json.contains("module")) {
    result.subject.module = json.at("module").get<std::string>();
  }
  if (json.contains("adapter")) {
    const Json& adapter = json.at("adapter");
    result.subject.adapter =
        AdapterOptions{.file = adapter.at("file"),
                       .include_folders = adapter.at("include_folders"),
                       .definitions = adapter.at("definitions"),
                       .sources = adapter.at("sources"),
                       .compiler = adapter.at("compiler"),
                       .flags = adapter.at("flags"),
                       .device_compiler = adapter.at("device_compiler"),
                       .device_flags = adapter.at("device_flags"),
                       .directory = adapter.at("directory").get<std::string>()};
  }
  for (const Json& finding : array_at(json, "findings")) {
    result.witnesses.push_back(read_witness(finding));
  }
  return result;
}

std::vector<SavedResult> read_results(const Json& report) {
  std::vector<SavedResult> results;
  for (const Json& json : array_at(report, "results")) {
    if (SavedResult result = read_result(json); !result.witnesses.empty()) {
      results.push_back(std::move(result));
    }
  }
  return results;
}

}  // namespace

std::vector<SavedResult> read_witnesses(const std::filesystem::path& path) {
  const Json report = read_report(path);
  try {
    return read_results(report);
  } catch (const std::exception& error) {
    refuse_report(path, error);
  }
}

}  // namespace atomverify
