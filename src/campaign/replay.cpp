// Runs a report's witnesses again.

#include "campaign/actions.hpp"
#include "campaign/document.hpp"
#include "generators/suitability.hpp"
#include "model/codes.hpp"

namespace atomverify {
namespace {

/// Turns the steps of a report into those of a coded type. An entry that gives no size is from a
/// release in which such a struct was an integer in a cell of `word_size`, with no code.
void restore_codes(Scenario& scenario, Coding coding, std::optional<int> word_size) {
  const int first = std::ranges::min(scenario.steps, {}, &Step::offset).offset;
  const auto code_in = [&](Bits bits) {
    return code_of(&bits, std::min<std::size_t>(coding.size, sizeof bits));
  };
  if (word_size) {
    const Bits initial = scenario.initial >> 8 * (first % block_size);
    scenario.initial = block_of(code_in(initial),
                                *word_size < block_size ? code_in(initial >> 8 * *word_size) : 0);
  }
  coding.start = word_size ? 0 : static_cast<std::uint8_t>(first % coding.size);
  for (Step& step : scenario.steps) {
    const int slot = word_size ? (step.offset - first) / *word_size : step.offset / coding.size;
    step.offset = static_cast<std::uint8_t>(std::min(slot, 2) * size_of(ValueType::u64));
    step.type = ValueType::u64;
    step.coding = coding;
    if (word_size) {
      step.operands = {code_in(step.operands.a), code_in(step.operands.b)};
    }
  }
}

class Replay {
 public:
  Replay(const Request& request, const SavedResult& saved, SubjectRun& run)
      : request_(request),
        saved_(saved),
        run_(run),
        result_(run.result()),
        entries_(result_.description.entries) {}

  void replay(const doc::Finding& finding) {
    const std::size_t known = result_.witnesses.size();
    const auto has_shown = [&] { return result_.witnesses.size() > known; };
    const Witness witness = witness_of(finding);
    const ReplayEvidence evidence = run_again(witness, finding.witness.memory_model());
    if (!has_shown() && !witness.unmet && descriptor_of(witness.engine).traits.runs_alone) {
      search_again(finding, witness);
    }
    const bool unchanged = is_unchanged();
    const Verdict verdict = has_shown()                         ? Verdict::violation
                            : evidence.sufficient && !unchanged ? Verdict::pass
                                                                : Verdict::inconclusive;
    result_.replays.push_back({{finding.id, verdict, evidence}, unchanged});
    result_.evidence = {};
    result_.answers.clear();
  }

 private:
  /// Finds an entry again after the adapter's lines have moved.
  [[nodiscard]] std::optional<EntryIndex> index_of(const doc::Entry& saved) const {
    for (EntryIndex index = 0; const Entry& entry : entries_) {
      if (operation_label(entry).name == saved.operation && entry.cxx_type == saved.cxx_type &&
          describe_entry(entries_, index).listing == saved.listing) {
        return index;
      }
      ++index;
    }
    return std::nullopt;
  }

  [[nodiscard]] Step step_from(const doc::Step& saved, int thread, const std::string& id) const {
    const doc::Entry& entry = saved.entry;
    const auto type = entry.stored_as ? entry.stored_as : named<ValueType>(entry.type);
    if (!type || (!entry.user_operation && !named<Operation>(entry.operation) &&
                  entry.operation != "fence")) {
      throw Error("cannot replay {}: unknown {} '{}'", id, type ? "operation" : "type",
                  type ? entry.operation : entry.type);
    }
    const bool loads = entry.operation == name_of(Operation::load);
    Step step{.entry = bystander,
              .operation = loads ? Operation::load : Operation::store,
              .type = *type,
              .form = loads ? Form::old_value : Form::nothing};
    if (!saved.bystander) {
      const auto index = index_of(entry);
      if (!index) {
        throw Error("cannot replay {}: the subject no longer lists {} for {}", id, entry.operation,
                    entry.cxx_type);
      }
      const std::optional<int> size = describe_entry(entries_, *index).size;
      if (entry.size && entry.size != size) {
        throw Error("cannot replay {}: {} has another size here", id, entry.cxx_type);
      }
      if (size ? !entry.size && *size > size_of(*type) : entries_[*index].type != type) {
        throw Error("cannot replay {}: {} is not {} here", id, entry.cxx_type, name_of(*type));
      }
      step = step_of(entries_, *index, 0, 0);
    }
    step.thread = static_cast<std::uint8_t>(std::min(thread, max_threads));
    constexpr int beyond = 2 * max_type_size;
    step.offset =
        static_cast<std::uint8_t>(saved.offset < 0 ? beyond : std::min(saved.offset, beyond));
    if (std::ssize(saved.operands) != operand_count(step.operation)) {
      throw Error("cannot replay {}: {} takes {} operands here", id, entry.operation,
                  operand_count(step.operation));
    }
    step.operands = {saved.operands.empty() ? 0 : saved.operands[0],
                     saved.operands.size() < 2 ? 0 : saved.operands[1]};
    step.call_site = saved.call_site.value_or(CallSite::ordinary);
    return saved.result_unused ? with_result_unused(step) : step;
  }

  [[nodiscard]] Litmus litmus_from(const doc::Litmus& saved) const {
    Litmus litmus{
        .shape = saved.shape, .on_ptx = result_.backend->follows_ptx(), .lacking = saved.lacking};
    for (const doc::Entry& entry : saved.blamed) {
      if (const auto index = index_of(entry)) {
        litmus.blamed.push_back(*index);
      }
    }
    return litmus;
  }

  [[nodiscard]] Witness witness_of(const doc::Finding& finding) const {
    const doc::Witness& saved = finding.witness;
    Witness witness{.kind = finding.kind,
                    .engine = finding.engine,
                    .scenario = {saved.initial, {}, saved.setting},
                    .seen = saved.seen,
                    .rounds = saved.rounds,
                    .shrunk = saved.shrunk};
    if (saved.required) {
      witness.unmet = Unmet{*saved.required};
    }
    // What a race found elsewhere, an interpreter can only explore.
    const bool cannot_race = result_.backend->runs_on == RunsOn::interpreter &&
                             !descriptor_of(witness.engine).runs_on(result_.backend);
    witness.engine = cannot_race ? Engine::explore : witness.engine;
    if (saved.interleaving || cannot_race) {
      witness.interleaving.emplace();
    }
    Coding coding;
    std::optional<int> word_size;
    for (int thread = 0; thread < std::ssize(saved.threads); ++thread) {
      for (const doc::Step& step : saved.threads[static_cast<std::size_t>(thread)]) {
        witness.scenario.steps.push_back(step_from(step, thread, finding.id));
        if (witness.scenario.steps.back().is_coded()) {
          coding = witness.scenario.steps.back().coding;
          word_size = step.entry.size
                          ? std::nullopt
                          : std::optional(size_of(step.entry.stored_as.value_or(ValueType::u128)));
        }
      }
    }
    if (coding.size != 0) {
      restore_codes(witness.scenario, coding, word_size);
    }
    if (saved.litmus) {
      witness.scenario.litmus = litmus_from(*saved.litmus);
    }
    const EntrySet entry_set = entries_in(witness.scenario);
    if (!is_well_formed(witness.scenario) || entry_set.empty() || witness.seen == 0) {
      throw Error("the witness of {} is not a valid scenario", finding.id);
    }
    // Only the worker can follow an adapter's own meanings, and a storm draws its own operands.
    const bool is_custom = std::ranges::any_of(
        entry_set, [&](EntryIndex each) { return entries_[each].custom.has_value(); });
    const bool has_outcome = saved.final.has_value();
    if (has_outcome && !witness.unmet && !saved.litmus && !is_custom &&
        !is_portable(witness.scenario)) {
      throw Error("cannot replay {}: platforms may differ on its operands", finding.id);
    }
    return witness;
  }

  ReplayEvidence run_again(const Witness& witness, MemoryModel needed) {
    const EntrySet entry_set = entries_in(witness.scenario);
    if (witness.unmet) {
      probe(run_, entry_set, {witness.unmet->required});
      return {.sufficient = !result_.answers.empty()};
    }
    Plan plan = run_.plan_for(replay_job, witness.engine);
    plan.entries = entry_set;
    plan.witness = witness;
    const auto& explored = saved_.result.evidence.explore;
    plan.target.memory_model = request_.memory_model.value_or(
        std::max(needed, explored ? explored->memory_model : MemoryModel::sc));
    plan.budget = request_.time.value_or(Seconds(0.5));
    run_.grant(plan.budget);
    return descriptor_of(witness.engine).replay(run_, plan);
  }

  /// A fault on one thread may need the calls that came before it, which the same search with the
  /// same seed makes again. Only the same finding counts.
  void search_again(const doc::Finding& finding, const Witness& witness) {
    const EngineDescriptor& engine = descriptor_of(witness.engine);
    Plan plan = run_.plan_for(engine.traits.jobs.front(), witness.engine);
    plan.seed = saved_.run.seed.value_or(plan.seed);
    for (const doc::Entry& entry : saved_.result.entries) {
      if (const auto index = index_of(entry);
          index && *index <= entries_in(witness.scenario).back()) {
        plan.selected.push_back(*index);
      }
    }
    const Observations before = result_;
    engine.search(run_, plan);
    const auto same = std::ranges::find_if(
        result_.witnesses.begin() + std::ssize(before.witnesses), result_.witnesses.end(),
        [&](const Witness& each) { return finding_id(entries_, each) == finding.id; });
    if (same != result_.witnesses.end()) {
      Witness shown = std::move(*same);
      (run_.seen() = before).witnesses.push_back(std::move(shown));
    } else if (!result_.out_of_time) {
      run_.seen() = before;
    }
  }

  /// Whether this is the very build that showed the witnesses, in the same place.
  [[nodiscard]] bool is_unchanged() const {
    const doc::Result& then = saved_.result;
    const doc::Result now = describe_subject(result_);
    const auto facts = [](const doc::Result& each) {
      const AdapterOptions options = each.adapter.value_or(doc::Adapter{}).options;
      return std::tuple(each.backend, each.compiler, std::string(each.architecture),
                        each.device.value_or(doc::Device{}).name, options.definitions,
                        options.flags, options.device_flags);
    };
    const bool has_same_code = result_.subject.is_builtin()
                                   ? then.subject == now.subject && saved_.run.version == version()
                                   : !now.sources.empty() && then.sources == now.sources;
    return has_same_code && facts(then) == facts(now);
  }

  const Request& request_;
  const SavedResult& saved_;
  SubjectRun& run_;
  Result& result_;
  const Entries& entries_;
};

}  // namespace

std::vector<SavedResult> results_to_replay(const Request& request, const std::string& path) {
  const doc::Report report = doc::read_report(path);
  std::vector<SavedResult> results;
  for (const doc::Result& saved : report.results) {
    Subject subject = request.subjects.front();
    if (subject.name.empty()) {
      subject = {
          saved.subject,
          saved.adapter ? std::optional<AdapterOptions>(saved.adapter->options) : std::nullopt,
          saved.module};
    }
    const doc::Device device = saved.device.value_or(doc::Device{});
    for (const Backend backend :
         request.backends.empty() ? std::vector{saved.backend} : request.backends) {
      const bool keeps_architecture =
          request.architecture.empty() && backend->takes_architecture(saved.architecture);
      if (!saved.findings.empty() && (!request.any_backend || suits(subject, backend))) {
        results.push_back({report.run,
                           saved,
                           {backend,
                            subject,
                            {device.choice, device.memory, device.scope},
                            keeps_architecture ? std::string(saved.architecture)
                                               : request.architecture_for(backend)}});
      }
    }
  }
  if (results.empty()) {
    throw Error("nothing is left to test: {} holds no witness", path);
  }
  return results;
}

Result run_replay(const Request& request, const SavedResult& saved, const Observer& observer) {
  SubjectRun run(request, saved.configuration, observer);
  return run.carry_out([&] {
    for (const doc::Finding& finding : saved.result.findings) {
      Replay(request, saved, run).replay(finding);
    }
  });
}

}  // namespace atomverify
