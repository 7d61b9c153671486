// The report: one typed document, which every output, `merge`, `diff` and `replay` work on. Its
// members are the fields of the JSON, which docs/reports.md describes.
#pragma once

#include <filesystem>

#include "adapter/subject.hpp"
#include "engines/engine.hpp"

namespace atomverify {

/// Each value is its exit code.
enum class Verdict : std::uint8_t { pass, violation, error, inconclusive, unavailable };

template <>
struct Naming<Verdict> {
  static constexpr std::array names{"pass", "violation", "error", "inconclusive", "unavailable"};
};

/// The verdict that takes precedence.
Verdict worse(Verdict left, Verdict right);

/// The commands that write a report.
enum class Action : std::uint8_t { gate, matrix, probe, bench, replay, merge, diff };

template <>
struct Naming<Action> {
  static constexpr std::array names{"gate", "matrix", "probe", "bench", "replay", "merge", "diff"};
};

enum class CellState : std::uint8_t { held, broken, no_evidence, absent };

template <>
struct Naming<CellState> {
  static constexpr std::array names{"held", "broken", "no-evidence", "absent"};
};

enum class ClaimState : std::uint8_t { held, partly_held, broken, not_covered, probed };

template <>
struct Naming<ClaimState> {
  static constexpr std::array names{"held", "partly-held", "broken", "not-covered", "probed"};
};

inline constexpr int report_schema = 1;

ATOMVERIFY_MEMBERS(AdapterOptions, file, include_folders, definitions, sources, compiler, flags,
                   device_compiler, device_flags, directory)

namespace doc {

using Texts = std::vector<std::string>;

/// Operation and type are names, since an adapter may define its own.
struct Entry {
  std::string operation;
  std::string type;
  std::string cxx_type;
  /// Which of the adapter's listings of this operation and type, from 0.
  int listing = 0;
  Form returns{};
  std::string file;
  int line = 0;
  Flag user_operation;
  std::optional<ValueType> stored_as;
  /// Only of a coded type.
  std::optional<int> size;
  /// What it claims, unless that is relaxed.
  std::optional<MemoryOrder> order;

  bool operator==(const Entry&) const = default;

  /// Whether they are the same operation on the same type, in whatever form and on whatever line.
  [[nodiscard]] bool is_like(const Entry& other) const {
    return operation == other.operation && type == other.type;
  }
};
ATOMVERIFY_MEMBERS(Entry, operation, type, cxx_type, listing, returns, file, line, user_operation,
                   stored_as, size, order)

using Entries = std::vector<Entry>;

bool has_like(const Entries& entries, const Entry& entry);

/// The types of each operation, both in their usual order.
std::map<Label, std::set<Label>> types_by_operation(const Entries& entries);

/// "add (i32, f64), cas (i32)"
std::string entries_text(const Entries& entries);

/// "add, sub on i32, i64; min on f32"
std::string grouped_entries_text(const Entries& entries);

/// "add, sub (i32, i64)" for each list of types.
Texts operations_with_types(const Entries& entries);

/// With what they claim: "load (i32), add as acquire or release (i32), fence as seq_cst"
std::string claims_text(const Entries& entries);

/// A line for each place in the adapter: "  adapter.cpp:3: add on i32, i64".
std::string places_text(const std::vector<Entries>& entry_sets);

struct Step {
  Inline<Entry> entry;
  Flag bystander;
  Flag result_unused;
  /// Unless it is the ordinary one.
  std::optional<CallSite> call_site;
  int offset = 0;
  std::vector<Bits> operands;
  std::optional<Bits> returned;
  std::optional<bool> swapped;
  std::string text;
  /// Only in a storm's proof.
  std::optional<std::uint64_t> thread;
};
ATOMVERIFY_MEMBERS(Step, entry, bystander, result_unused, call_site, offset, operands, returned,
                   swapped, text, thread)

struct StormProof {
  Anomaly flaw{};
  std::uint64_t threads = 0;
  std::uint64_t calls = 0;
  Bits final = 0;
  ValueType type{};
  int offset = 0;
  Bits value = 0;
  std::uint64_t taken = 0;
  std::uint64_t given = 0;
  std::vector<Step> steps;
};
ATOMVERIFY_MEMBERS(StormProof, flaw, threads, calls, final, type, offset, value, taken, given,
                   steps)

struct Event {
  int thread = 0;
  std::string call;
  AccessKind action{};
  std::string text;
  std::string file;
  int line = 0;
  /// Which of the witness's calls made it, counted through the threads from 0.
  std::optional<int> call_index;
};
ATOMVERIFY_MEMBERS(Event, thread, call, action, text, file, line, call_index)

/// The numbers are indices of the interleaving's steps.
struct StaleRead {
  MemoryModel memory_model{};
  std::optional<std::size_t> read;
  std::optional<std::size_t> missed_write;
  /// The writer's step and the reader's.
  Sparse<std::vector<std::size_t>> order_lacking;
};
ATOMVERIFY_MEMBERS(StaleRead, memory_model, read, missed_write, order_lacking)

struct Interleaving {
  int switches = 0;
  bool fewest = false;
  std::vector<Event> steps;
  Sparse<std::vector<Position>> positions;
  std::optional<Latitude> latitude;
  std::optional<StaleRead> stale_read;
};
ATOMVERIFY_MEMBERS(Interleaving, switches, fewest, steps, positions, latitude, stale_read)

struct Litmus {
  Shape shape{};
  /// Whether the axiom is PTX's. C++ forbids the outcome in any case.
  Flag ptx;
  std::optional<axioms::Axiom> axiom;
  Entries blamed;
  std::optional<Guarantee> lacking;
};
ATOMVERIFY_MEMBERS(Litmus, shape, ptx, axiom, blamed, lacking)

struct Witness {
  Bits initial = 0;
  std::vector<std::vector<Step>> threads;
  std::optional<Bits> final;
  std::uint64_t seen = 0;
  std::uint64_t rounds = 0;
  bool shrunk = false;
  std::optional<StormProof> storm;
  std::optional<Requirement> required;
  std::optional<Interleaving> interleaving;
  Sparse<std::string> detail;
  Inline<Setting> setting;
  std::optional<Litmus> litmus;

  /// The least that can show it.
  [[nodiscard]] MemoryModel memory_model() const {
    return interleaving && interleaving->stale_read ? interleaving->stale_read->memory_model
                                                    : MemoryModel::sc;
  }
};
ATOMVERIFY_MEMBERS(Witness, initial, threads, final, seen, rounds, shrunk, storm, required,
                   interleaving, detail, setting, litmus)

struct Guarded {
  Inline<Guard> guard;
  Entries entries;
};
ATOMVERIFY_MEMBERS(Guarded, guard, entries)

struct Finding {
  std::string id;
  FindingKind kind{};
  std::string summary;
  std::set<Case> breaks;
  Engine engine{};
  Witness witness;
  std::vector<Entries> shown_by;
  /// It ends in the places of `shown_by`.
  std::string proof;
  Sparse<std::string> provenance;
  std::string again;
  /// Why it is tolerated, if it is.
  std::optional<std::string> expected;
  std::optional<Mechanism> mechanism;
  /// Of all its witnesses that show that mechanism.
  Sparse<std::vector<Guarded>> guards;
};
ATOMVERIFY_MEMBERS(Finding, id, kind, summary, breaks, engine, witness, shown_by, proof, provenance,
                   again, expected, mechanism, guards)

struct Cause {
  /// Empty if all that is known is in its one finding.
  Sparse<std::string> summary;
  /// Their ids. The first one's proof stands for all.
  Texts findings;
};
ATOMVERIFY_MEMBERS(Cause, summary, findings)

struct Access {
  AccessKind access{};
  std::string file;
  int line = 0;

  bool operator==(const Access&) const = default;
};
ATOMVERIFY_MEMBERS(Access, access, file, line)

struct Race {
  std::string summary;
  Entries entries;
  std::vector<Access> accesses;
  std::string scenario;
};
ATOMVERIFY_MEMBERS(Race, summary, entries, accesses, scenario)

/// One engine, or "all".
struct EngineOrAll {
  std::optional<Engine> one;

  bool operator==(const EngineOrAll&) const = default;
};

struct NotCovered {
  EngineOrAll engine;
  /// Empty for all of them.
  Entries entries;
  std::string why;
  /// It speaks only of the entries' order, and not of their atomicity.
  Flag of_order;

  bool operator==(const NotCovered&) const = default;
};
ATOMVERIFY_MEMBERS(NotCovered, engine, entries, why, of_order)

struct Claim {
  Entry entry;
  ClaimState state{};
  /// The strongest order that it was seen to keep. In a gate, no more than it claims.
  std::optional<MemoryOrder> keeps;
  /// Only from a probe: a CAS that fails, or a min or max that changes nothing, does not acquire.
  Flag relaxed_if_unchanged;
  /// Those in which a fault would have shown.
  Sparse<std::vector<Engine>> engines;
  std::uint64_t tests = 0;

  bool operator==(const Claim&) const = default;
};
ATOMVERIFY_MEMBERS(Claim, entry, state, keeps, relaxed_if_unchanged, engines, tests)

struct CaseVerdict {
  Case case_{};
  Verdict verdict{};
  std::optional<Coverage> pairs;
};
ATOMVERIFY_MEMBERS(CaseVerdict, case_, verdict, pairs)

struct Replay {
  std::string id;
  /// A violation if the witness showed again.
  Verdict verdict{};
  ReplayEvidence evidence;
};
ATOMVERIFY_MEMBERS(Replay, id, verdict, evidence)

/// An expected finding that the run looked for, and did not find.
struct Gone {
  std::string id;
  std::string reason;
  /// Those of the expectation's `found_by` that the run repeated.
  Sparse<Texts> searches;
};
ATOMVERIFY_MEMBERS(Gone, id, reason, searches)

struct Cell {
  CellState state = CellState::absent;
  std::size_t pairs = 0;
  std::size_t held = 0;
  std::size_t broken = 0;
  /// Those that break it, or for which some of its pairs were left out.
  std::set<std::string> findings;
  Sparse<std::string> proof;
};
ATOMVERIFY_MEMBERS(Cell, state, pairs, held, broken, findings, proof)

/// Square and symmetric.
struct Grid {
  Texts labels;
  std::vector<std::vector<Cell>> cells;
};
ATOMVERIFY_MEMBERS(Grid, labels, cells)

struct Promised {
  std::string by;
  std::set<Case> cases;
  std::string conditions;
};
ATOMVERIFY_MEMBERS(Promised, by, cases, conditions)

struct Matrix {
  Promised promised;
  /// Of pairs on one type.
  Grid operations;
  /// Of pairs of one operation.
  Grid types;
  /// Each largest set of operations that all held with each other.
  std::vector<Texts> groups;
};
ATOMVERIFY_MEMBERS(Matrix, promised, operations, types, groups)

/// The entries that take one side of a policy, and the calls of the first of them.
struct Answer {
  Side side{};
  Entries entries;
  std::string shown_by;
};
ATOMVERIFY_MEMBERS(Answer, side, entries, shown_by)

struct Question {
  Policy policy{};
  std::string question;
  std::vector<Answer> answers;
};
ATOMVERIFY_MEMBERS(Question, policy, question, answers)

struct Point {
  std::uint64_t addresses = 0;
  std::uint64_t threads = 0;
  std::uint64_t calls = 0;
  std::uint64_t runs = 0;
  double median_seconds = 0;
  double min_seconds = 0;
  double max_seconds = 0;
  double calls_per_second = 0;
};
ATOMVERIFY_MEMBERS(Point, addresses, threads, calls, runs, median_seconds, min_seconds, max_seconds,
                   calls_per_second)

struct Curve {
  Entry entry;
  std::vector<Point> points;
};
ATOMVERIFY_MEMBERS(Curve, entry, points)

struct Adapter {
  Inline<AdapterOptions> options;
  std::string command;
  bool from_cache = false;
};
ATOMVERIFY_MEMBERS(Adapter, options, command, from_cache)

struct Device {
  std::string name;
  std::string architecture;
  /// As given with --device.
  std::string choice;
  Memory memory = Memory::global;
  Scope scope = Scope::device;
};
ATOMVERIFY_MEMBERS(Device, name, architecture, choice, memory, scope)

/// Of one subject on one backend.
struct Result {
  Backend backend;
  std::string subject;
  Verdict verdict{};
  std::optional<std::string> error;
  Texts reasons;
  bool skipped = false;
  bool interrupted = false;
  std::optional<std::string> module;
  std::optional<Adapter> adapter;
  std::optional<Device> device;
  Flag emulated;
  /// Then it is emulated too.
  Flag interpreted;
  Sparse<std::string> architecture;
  Sparse<std::string> sources;
  std::string compiler;
  std::vector<Engine> engines;
  Sparse<std::vector<Requirement>> required;
  std::vector<CaseVerdict> cases;
  Sparse<std::vector<Replay>> replays;
  Evidence evidence;
  EvidenceRows evidence_text;
  /// What a pass does and does not say.
  Sparse<std::string> meaning;
  std::vector<NotCovered> not_covered;
  std::set<Unexercised> unexercised;
  /// Only if ThreadSanitizer ran.
  std::optional<std::vector<Race>> races;
  std::vector<Finding> findings;
  Sparse<std::vector<Cause>> causes;
  /// Failures by a stale read that count against no case. Their provenance says why not.
  Sparse<std::vector<Finding>> warnings;
  Sparse<std::vector<Gone>> gone;
  std::optional<Matrix> matrix;
  Sparse<std::vector<Question>> probe;
  Sparse<std::vector<Claim>> orders;
  Sparse<std::vector<Curve>> bench;
  Entries entries;

  /// "plain on omp"
  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool uses(Engine engine) const { return std::ranges::count(engines, engine) > 0; }
  [[nodiscard]] std::span<const Race> all_races() const {
    return races ? std::span(*races) : std::span<const Race>();
  }
  /// It has one with this id.
  [[nodiscard]] const Finding& finding(const std::string& id) const {
    return *std::ranges::find(findings, id, &Finding::id);
  }
  [[nodiscard]] MemoryModel memory_model() const {
    return evidence.explore ? evidence.explore->memory_model : MemoryModel::sc;
  }
  /// Why an engine cannot speak for the entry. Without an engine, why none can.
  [[nodiscard]] const NotCovered* gap(std::optional<Engine> engine, const Entry& entry) const;

  /// Which claimed orders held, and which were not covered.
  [[nodiscard]] EvidenceRows order_rows() const;
  /// The rows that its engines make of its counts, and then those.
  [[nodiscard]] EvidenceRows count_rows() const;
  /// Sets what follows from the verdict and the findings: `meaning` and `causes`.
  void sum_up();
};
ATOMVERIFY_MEMBERS(Result, backend, subject, verdict, error, reasons, skipped, interrupted, module,
                   adapter, device, emulated, interpreted, architecture, sources, compiler, engines,
                   required, cases, replays, evidence, evidence_text, meaning, not_covered,
                   unexercised, races, findings, causes, warnings, gone, matrix, probe, orders,
                   bench, entries)

struct Machine {
  std::string system;
  std::string architecture;
  std::size_t cores = 0;

  bool operator==(const Machine&) const = default;
};
ATOMVERIFY_MEMBERS(Machine, system, architecture, cores)

struct ShardLabel {
  /// As the user typed it, from 0 to `count`.
  std::int64_t index = 0;
  std::int64_t part = 0;
  std::int64_t count = 0;
  /// A digest of all that the shards must agree in, apart from what each result records.
  std::string campaign;
};
ATOMVERIFY_MEMBERS(ShardLabel, index, part, count, campaign)

/// How and where a report was made. A merge has only what all of its inputs have in common.
struct Run {
  int schema = report_schema;
  Verdict verdict{};
  std::optional<std::string> error;
  Action action = Action::gate;
  std::optional<std::string> version;
  std::string command;
  std::optional<std::uint64_t> seed;
  std::optional<int> threads;
  double seconds = 0;
  std::optional<Machine> machine;
  /// Only as false, while the run is still going on.
  std::optional<bool> complete;
  std::optional<ShardLabel> shard;
  /// Only of the input of a merge.
  Sparse<std::string> file;

  [[nodiscard]] bool is_complete() const { return complete.value_or(true); }
};
ATOMVERIFY_MEMBERS(Run, schema, verdict, error, action, version, command, seed, threads, seconds,
                   machine, complete, shard, file)

struct Report {
  Inline<Run> run;
  Sparse<Texts> reasons;
  Sparse<std::vector<Run>> merged;
  std::vector<Result> results;
};
ATOMVERIFY_MEMBERS(Report, run, reasons, merged, results)

std::string json_text(const Report& report);

/// Throws, with the cause, unless the text is within the limits and a report of this schema.
Report parse_report(std::string_view text);

/// Throws Error, naming the file.
Report read_report(const std::filesystem::path& path);

/// Mends UTF-8, and spells out control characters other than tab and newline, and whatever else XML
/// forbids.
std::string printable(std::string_view text);

/// Printable, with a space for each newline.
std::string one_line(std::string_view text);

}  // namespace doc
}  // namespace atomverify
