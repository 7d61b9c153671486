#include "cli/checkpoints.hpp"

#include "campaign/verdict.hpp"
#include "report/json_report.hpp"
#include "system/errors.hpp"
#include "system/files.hpp"

namespace atomverify {
namespace {

/// A stream would take each checkpoint as a report.
std::optional<std::string> if_file(const std::optional<std::string>& path) {
  return path && path != "-" && !is_stream(*path) ? path : std::nullopt;
}

}  // namespace

Checkpoints::Checkpoints(const Outputs& outputs, const Report& report)
    : files_{.json = if_file(outputs.json),
             .junit = if_file(outputs.junit),
             .html = if_file(outputs.html)},
      report_(report) {}

void Checkpoints::save_if_new(const Result& so_far) {
  constexpr Seconds least_interval{0.2};
  const std::pair progress(report_.results.size(), so_far.witnesses.size());
  if (!(files_.json || files_.junit || files_.html) || progress == saved_ ||
      (saved_ && saved_->second > 0 && since_saving_.elapsed() < least_interval)) {
    return;
  }
  Report partial = report_;
  partial.complete = false;
  Result& result = partial.results.emplace_back(so_far);
  result.interrupted = true;
  conclude(result, report_.request, report_.request.cases);
  try {
    files_.write(json_text(partial));
  } catch (const Error&) {
    // The search goes on; the last report will meet the same trouble, and tell of it.
    files_ = {};
  }
  saved_ = progress;
  since_saving_ = {};
}

}  // namespace atomverify
