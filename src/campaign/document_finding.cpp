#include <fmt/format.h>

#include "campaign/document.hpp"
#include "findings/stale_read.hpp"
#include "findings/wording.hpp"
#include "proof/proof.hpp"

namespace atomverify {
namespace {

doc::Step describe_step(const Entries& entries, const Step& step, const Reply* reply,
                        const Notation& notation) {
  doc::Step described{.entry = {step.entry == bystander
                                    ? doc::Entry{.operation = std::string(name_of(step.operation)),
                                                 .type = std::string(name_of(step.type)),
                                                 .returns = step.form}
                                    : describe_entry(entries, step.entry)},
                      .bystander = step.entry == bystander,
                      .result_unused = step.result_unused,
                      .offset = step.bytes().offset,
                      .operands = {step.operands.a, step.operands.b},
                      .text = reply != nullptr ? notation.call(step, *reply) : notation.call(step)};
  described.operands.resize(static_cast<std::size_t>(operand_count(step.operation)));
  if (step.call_site != CallSite::ordinary) {
    described.call_site = step.call_site;
  }
  if (reply != nullptr && reveals_value(step.form)) {
    described.returned = reply->value;
  }
  if (reply != nullptr && reveals_swap(step.form)) {
    described.swapped = reply->swapped;
  }
  return described;
}

std::optional<doc::StaleRead> describe_stale_read(const Scenario& scenario,
                                                  const Interleaving& interleaving) {
  if (!has_stale_read(interleaving.schedule)) {
    return std::nullopt;
  }
  const MemoryModel model = interleaving.schedule.setup.model;
  if (const auto stale = stale_read_in(scenario, interleaving)) {
    return doc::StaleRead{model, stale->read, stale->missed_write,
                          std::vector{stale->handed_over, stale->taken_over}};
  }
  return doc::StaleRead{model};
}

doc::Witness describe_witness(const Entries& entries, const Witness& witness) {
  const Scenario& scenario = witness.scenario;
  const Notation notation(entries, scenario);
  doc::Witness described{.initial = scenario.initial,
                         .seen = witness.seen,
                         .rounds = witness.rounds,
                         .shrunk = witness.shrunk,
                         .detail = witness.detail,
                         .setting = {scenario.setting}};
  described.threads.resize(static_cast<std::size_t>(scenario.threads()));
  for (std::size_t i = 0; const Step& step : scenario.steps) {
    const Reply* reply = witness.outcome ? &witness.outcome->replies[i++] : nullptr;
    described.threads[step.thread].push_back(describe_step(entries, step, reply, notation));
  }
  if (witness.outcome) {
    described.final = witness.outcome->final;
  }
  if (const auto& storm = witness.storm_proof) {
    const auto describe_call = [&](const WitnessCall& call) {
      doc::Step step = describe_step(entries, call.step, &call.reply, notation);
      step.thread = call.thread;
      return step;
    };
    described.storm = {storm->anomaly, storm->threads,
                       storm->calls,   storm->final,
                       storm->type,    storm->offset,
                       storm->value,   storm->taken,
                       storm->given,   each_of(storm->witnesses, describe_call)};
  }
  if (const auto& litmus = scenario.litmus) {
    described.litmus = {litmus->shape, litmus->on_ptx, witness.axiom,
                        describe_entries(entries, litmus->blamed), litmus->lacking};
  }
  if (witness.unmet) {
    described.required = witness.unmet->required;
  }
  if (const auto& interleaving = witness.interleaving) {
    const auto describe_event = [&](const NarratedEvent& event) {
      const Step& step = scenario.steps.at(event.step);
      return doc::Event{
          step.thread,
          call_text(scenario, event, notation),
          event.action,
          event_text(scenario, event, notation),
          event.source.file,
          event.source.line,
          event.step + static_cast<int>(event.in_series.value_or(SeriesCall{}).index)};
    };
    described.interleaving = {switches_in(interleaving->schedule.choices),
                              interleaving->fewest_switches,
                              each_of(interleaving->events, describe_event),
                              interleaving->positions,
                              interleaving->latitude,
                              describe_stale_read(scenario, *interleaving)};
  }
  return described;
}

/// The gate's command, narrowed to the witness.
Command command_to_repeat(const Request& request, const Result& result, const Finding& finding) {
  Command command{"verify"};
  const auto add = [&](const char* option, std::string_view value) {
    if (!value.empty()) {
      command.insert(command.end(), {option, std::string(value)});
    }
  };
  add("--case", name_of(request.cases.size() == 1 ? request.cases.front() : finding.weakest));
  add("--backend", name_of(result.backend));
  if (const auto& adapter = result.subject.adapter) {
    add("--adapter", adapter->file);
    std::ranges::move(build_arguments(*adapter), std::back_inserter(command));
  } else {
    add(result.subject.module ? "--module" : "--subject", result.subject.name);
  }
  // A replay has it from the report.
  const bool is_unusual =
      result.backend->emulated && result.architecture != result.backend->default_architecture;
  add("--arch", is_unusual ? result.architecture : request.architecture_for(result.backend));
  if (const auto& unmet = finding.witness.unmet) {
    add("--require",
        fmt::format("{}={}", name_of(unmet->required.policy), name_of(unmet->required.side)));
  }
  if (finding.witness.kind == FindingKind::data_race) {
    command.emplace_back("--fail-on-race");
  }
  if (const auto& interleaving = finding.witness.interleaving;
      interleaving && has_stale_read(interleaving->schedule) &&
      interleaving->schedule.setup.model != result.backend->default_memory_model()) {
    add("--memory-model", name_of(interleaving->schedule.setup.model));
  }
  if (result.backend->has_device_memory()) {
    add("--device", result.device.name);
    add("--memory", result.device.memory == Memory::global ? "" : name_of(result.device.memory));
    add("--scope", result.device.scope == Scope::device ? "" : name_of(result.device.scope));
  }
  const EntrySet entry_set = entries_in(finding.witness.scenario);
  add("--ops", filter_for(labels_of(result.description.entries, entry_set, operation_label)));
  add("--types", filter_for(labels_of(result.description.entries, entry_set, type_label)));
  if (const int threads = finding.witness.scenario.threads();
      threads > 2 && result.backend->runs_on != RunsOn::device) {
    add("--threads", std::to_string(threads));
  }
  add("--seed", std::to_string(request.seed));
  return command;
}

std::vector<doc::Entries> entry_sets_of(const Entries& entries, const Finding& finding) {
  return each_of(finding.entry_sets,
                 [&](const EntrySet& each) { return describe_entries(entries, each); });
}

std::optional<Diagnosis> diagnosis_of(const Witness& witness) {
  if (witness.misreading) {
    return Diagnosis{witness.misreading->mechanism};
  }
  return witness.kind == FindingKind::not_atomic && witness.interleaving
             ? diagnose(witness.scenario, *witness.interleaving)
             : std::nullopt;
}

void add_mechanism(const Result& result, const Finding& finding, doc::Finding& described) {
  const auto shown = diagnosis_of(finding.witness);
  if (!shown) {
    return;
  }
  described.mechanism = shown->mechanism;
  std::vector<doc::Guarded>& guards = described.guards;
  for (const Witness& witness : result.witnesses) {
    const auto own = std::ranges::count(finding.entry_sets, entries_in(witness.scenario)) > 0
                         ? diagnosis_of(witness)
                         : std::nullopt;
    if (!own || own->mechanism != shown->mechanism) {
      continue;
    }
    for (const std::pair<EntryIndex, Guard>& call : own->guards) {
      const auto known = std::ranges::find(
          guards, call.second, [](const doc::Guarded& each) -> const Guard& { return each.guard; });
      doc::Entries& entries =
          (known == guards.end() ? guards.emplace_back(doc::Guarded{{call.second}}) : *known)
              .entries;
      if (doc::Entry entry = describe_entry(result.description.entries, call.first);
          std::ranges::count(entries, entry) == 0) {
        entries.push_back(std::move(entry));
      }
    }
  }
}

}  // namespace

doc::Entry describe_entry(const Entries& entries, EntryIndex index) {
  const Entry& entry = entries.at(index);
  const auto earlier =
      std::count_if(entries.begin(), entries.begin() + index, [&](const Entry& each) {
        return each.cxx_type == entry.cxx_type && same_operation(each, entry);
      });
  return {.operation = operation_label(entry).name,
          .type = type_label(entry).name,
          .cxx_type = entry.cxx_type,
          .listing = static_cast<int>(earlier),
          .returns = entry.form,
          .file = entry.file,
          .line = entry.line,
          .user_operation = is_user_defined(entry.operation),
          .stored_as =
              entry.has_user_type() || entry.is_fence() ? std::optional(entry.type) : std::nullopt,
          .size = entry.custom && entry.is_coded() ? std::optional<int>(entry.custom->size)
                                                   : std::nullopt,
          .order = entry.order == MemoryOrder::relaxed ? std::nullopt : std::optional(entry.order)};
}

doc::Entries describe_entries(const Entries& entries, const EntrySet& entry_set) {
  return each_of(entry_set, [&](EntryIndex index) { return describe_entry(entries, index); });
}

std::string proof_text(const Entries& entries, const Finding& finding) {
  return argument_text(entries, finding.witness) + "Shown by:\n" +
         doc::places_text(entry_sets_of(entries, finding));
}

doc::Finding describe_finding(const Request& request, const Result& result,
                              const Finding& finding) {
  const Entries& entries = result.description.entries;
  const Witness& witness = finding.witness;
  doc::Finding described{
      .id = finding.id,
      .kind = witness.kind,
      .summary = headline(entries, finding),
      .breaks = cases_implying(finding.weakest),
      .engine = witness.engine,
      .witness = describe_witness(entries, witness),
      .shown_by = entry_sets_of(entries, finding),
      .proof = proof_text(entries, finding),
      .provenance = descriptor_of(witness.engine).provenance(witness, result.backend),
      .again = shell_text(command_to_repeat(request, result, finding)),
      .expected = finding.expected};
  add_mechanism(result, finding, described);
  return described;
}

doc::Finding describe_warning(const Request& request, const Result& result,
                              const Finding& finding) {
  doc::Finding warning = describe_finding(request, result, finding);
  const std::string& unseen_order = finding.witness.interleaving.value().unseen_order;
  warning.breaks.clear();
  warning.provenance =
      unseen_order.empty()
          ? "This is only a warning: volatile accesses or compiler barriers supply the order on "
            "x86.\n"
            "They do not on Arm. If this code runs there too, --memory-model c++ makes it count."
          : fmt::format(
                "This is only a warning, since the module may supply the order unseen:\n{}.",
                unseen_order);
  return warning;
}

}  // namespace atomverify
