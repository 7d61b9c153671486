// Reports to and from JSON.

#include "report/diff.hpp"
#include "serialization.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"

template <>
inline constexpr bool atomverify::is_required<atomverify::Verdict> = true;
template <>
inline constexpr bool atomverify::is_required<std::vector<atomverify::doc::Result>> = true;

template <>
ATOMVERIFY_AS_JSON(atomverify::doc::EngineOrAll,
                   value.one ? atomverify::name_of(*value.one) : "all",
                   json == "all" ? atomverify::doc::EngineOrAll{}
                                 : atomverify::doc::EngineOrAll{json.get<atomverify::Engine>()});
template <class T>
ATOMVERIFY_AS_JSON(atomverify::doc::OrNull<T>, static_cast<const std::optional<T>&>(value),
                   {json.template get<std::optional<T>>()});

namespace atomverify::doc {
namespace {

constexpr std::uintmax_t max_megabytes = 64;
constexpr std::size_t max_depth = 64;
/// More than the largest report that we write has. Each takes memory, however short its text.
constexpr std::size_t max_values = 3'000'000;
constexpr std::size_t max_objects = 500'000;

/// Goes through the text before anything is built from it.
class Inspection : public OrderedJson::json_sax_t {
 public:
  std::optional<std::int64_t> schema;

  bool null() override { return count(); }
  bool boolean(bool) override { return count(); }
  bool number_float(double, const std::string&) override { return count(); }
  bool string(std::string&) override { return count(); }
  bool binary(OrderedJson::binary_t&) override { return count(); }
  bool start_array(std::size_t) override { return open(); }
  bool end_object() override {
    members_.pop_back();
    return true;
  }
  bool end_array() override { return end_object(); }

  bool start_object(std::size_t) override {
    if (++objects_ > max_objects) {
      throw Error("it holds more than the limit of {} objects", fmt::group_digits(max_objects));
    }
    return open();
  }

  bool number_unsigned(std::uint64_t number) override {
    return number_integer(static_cast<std::int64_t>(number));
  }
  bool number_integer(std::int64_t number) override {
    schema = at_schema_ ? number : schema;
    return count();
  }

  bool key(std::string& name) override {
    // Each is compared with those before it.
    constexpr std::size_t max_members = 1000;
    if (++members_.back() > max_members) {
      throw Error("an object has more than the limit of {} fields", max_members);
    }
    at_schema_ = members_.size() == 1 && name == "schema";
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const OrderedJson::exception& error) override {
    throw Error("{}", error.what());
  }

 private:
  bool count() {
    at_schema_ = false;
    if (++values_ > max_values) {
      throw Error("it holds more than the limit of {} values", fmt::group_digits(max_values));
    }
    return true;
  }

  bool open() {
    members_.push_back(0);
    if (members_.size() > max_depth) {
      throw Error("it is nested deeper than the limit of {} levels", max_depth);
    }
    return count();
  }

  std::size_t values_ = 0;
  std::size_t objects_ = 0;
  /// Of each object or array that is open.
  std::vector<std::size_t> members_;
  bool at_schema_ = false;
};

void require_sense(const ShardLabel& shard) {
  if (shard.index < 0) {
    throw Error("its shard's index is {}", shard.index);
  }
  if (shard.count <= 0 || shard.index > shard.count || shard.part != shard.index % shard.count) {
    throw Error("there is no shard {}/{} with part {}", shard.index, shard.count, shard.part);
  }
}

void require_sense(const Result& result) {
  const Matrix matrix = result.matrix.value_or(Matrix{});
  for (const Grid* grid : {&matrix.operations, &matrix.types}) {
    const std::size_t size = grid->labels.size();
    if (grid->cells.size() != size ||
        std::ranges::any_of(grid->cells, [&](const auto& row) { return row.size() != size; })) {
      throw Error("a grid's labels are out of range of its cells");
    }
  }
  for (const Curve& curve : result.bench) {
    for (const Point& point : curve.points) {
      if (point.calls == 0 ||
          std::min({point.min_seconds, point.median_seconds, point.max_seconds}) <= 0) {
        throw Error("a benchmark's calls and seconds must be above 0");
      }
    }
  }
}

/// Version 0.1.0 recorded requirements only as rows of evidence, one for each.
void recover_requirements(Result& result) {
  for (const EvidenceRow& row : result.required.empty() ? result.evidence_text : EvidenceRows{}) {
    for (const Policy policy : all_of<Policy>()) {
      for (const Side side : all_of<Side>()) {
        if (row.label == "required" &&
            row.text.starts_with(fmt::format("{}={} ", name_of(policy), name_of(side)))) {
          result.required.push_back({policy, side});
        }
      }
    }
  }
}

}  // namespace

std::string json_text(const Report& report) { return dumped(report, 2); }

std::string json_text(const Comparison& comparison) { return dumped(comparison, 2); }

Report parse_report(std::string_view text) {
  Inspection inspection;
  OrderedJson::sax_parse(text, &inspection);
  if (!inspection.schema) {
    throw Error("it has no schema number, so it is not a report of atomverify");
  }
  if (inspection.schema != report_schema) {
    throw Error("it has schema {}, and this version reads {}", *inspection.schema, report_schema);
  }
  const OrderedJson json = OrderedJson::parse(text);
  if (json.contains("differences")) {
    throw Error("it is the output of `verify diff`, and holds no results");
  }
  auto report = json.get<Report>();
  if (report.run.shard) {
    require_sense(*report.run.shard);
  }
  for (Result& result : report.results) {
    require_sense(result);
    recover_requirements(result);
  }
  return report;
}

Report read_report(const std::filesystem::path& path) {
  const std::string text = read_within(path, "the report", max_megabytes);
  try {
    return parse_report(text);
  } catch (const std::exception& cause) {
    throw Error("cannot read the report {}: {:.300}", path.string(), cause.what());
  }
}

std::string printable(std::string_view raw) {
  // The library mends UTF-8 only when it writes, so the text makes a round trip.
  const auto mended = OrderedJson::parse(dumped(raw)).get<std::string>();
  std::string result;
  for (std::string_view text = mended; !text.empty();) {
    const auto byte = static_cast<unsigned char>(text.front());
    if (text.starts_with("\uFFFE") || text.starts_with("\uFFFF")) {
      result += "\uFFFD";
      text.remove_prefix(3);
      continue;
    }
    if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += text.front();
    }
    text.remove_prefix(1);
  }
  return result;
}

std::string one_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

}  // namespace atomverify::doc
