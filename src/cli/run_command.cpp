// The commands that run a subject: the gate, matrix, probe, bench and replay.

#include "campaign/actions.hpp"
#include "campaign/document.hpp"
#include "cli/invocation.hpp"
#include "cli/terminal.hpp"

namespace atomverify {
namespace {

Verdict verdict_of(const std::vector<doc::Result>& results) {
  // A run in which every backend was skipped has tested nothing, and must not pass.
  Verdict overall =
      std::ranges::all_of(results, &doc::Result::skipped) ? Verdict::unavailable : Verdict::pass;
  for (const doc::Result& result : results) {
    overall = result.skipped ? overall : worse(overall, result.verdict);
  }
  return overall;
}

class Campaign {
 public:
  Campaign(const Invocation& invocation, doc::Report& report)
      : request_(invocation.request),
        outputs_(invocation.outputs),
        style_{wants_colour(), invocation.all_findings, invocation.details},
        report_(report) {}

  /// `run` is `run_action` or `run_replay`, and `place` says what it is to run where.
  void add(const auto& run, const auto& place) {
    std::optional<ProgressLine> progress(std::in_place);
    const Result result =
        run(request_, place, [&](std::string_view activity, const Result& so_far) {
          progress->show(activity, so_far);
          save_if_new(so_far);
        });
    progress.reset();
    append(result, report_);
    if (!outputs_.takes_standard_output()) {
      print(result_text(report_.run, report_.results.back(), style_));
    }
    if (result.error) {
      complain(*result.error);
    }
    nothing_to_test_ = result.had_nothing_to_test ? result.unavailable : nothing_to_test_;
  }

  void finish() {
    if (report_.results.empty() ||
        (nothing_to_test_ && std::ranges::all_of(report_.results, &doc::Result::skipped))) {
      throw Error("{}", nothing_to_test_.value_or("nothing is left to test on any backend"));
    }
    if (!outputs_.takes_standard_output() &&
        (report_.run.verdict != Verdict::error || report_.results.size() > 1)) {
      print(summary_text(report_, style_));
    }
  }

 private:
  void append(const Result& result, doc::Report& report) const {
    report.results.push_back(describe_result(request_, result));
    report.run.verdict = verdict_of(report.results);
    report.run.seconds = stopwatch_.elapsed().count();
  }

  /// Called often, so that what one call leaves out the next can save.
  void save_if_new(const Result& so_far) {
    constexpr Seconds least_interval{0.2};
    const std::pair progress(report_.results.size(),
                             so_far.witnesses.size() + (so_far.sighting ? 1 : 0));
    if (outputs_.paths.empty() || progress == saved_ ||
        (saved_ && saved_->second > 0 && since_saving_.elapsed() < least_interval)) {
      return;
    }
    Result result = so_far;
    result.interrupted = true;
    conclude(result, request_);
    doc::Report partial = report_;
    append(result, partial);
    outputs_.checkpoint(std::move(partial));
    saved_ = progress;
    since_saving_ = {};
  }

  const Request& request_;
  const Outputs& outputs_;
  doc::TextStyle style_;
  doc::Report& report_;
  Stopwatch stopwatch_;
  /// How many results and witnesses the files hold.
  std::optional<std::pair<std::size_t, std::size_t>> saved_;
  Stopwatch since_saving_;
  std::optional<std::string> nothing_to_test_;
};

}  // namespace

void run_campaign(const Invocation& invocation, doc::Report& report) {
  const Request& request = invocation.request;
  Campaign campaign(invocation, report);
  if (request.action == Action::replay) {
    for (const SavedResult& saved : results_to_replay(request, invocation.inputs.at(0))) {
      campaign.add(run_replay, saved);
    }
  } else {
    for (const Configuration& configuration : request.configurations()) {
      campaign.add(run_action, configuration);
    }
  }
  campaign.finish();
}

}  // namespace atomverify
