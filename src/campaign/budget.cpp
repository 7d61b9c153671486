#include "campaign/budget.hpp"

namespace atomverify {

Shares share_time(const Request& request, const Result& result, std::size_t pairs) {
  constexpr Seconds base{1.25};
  constexpr Seconds per_pair{0.0007};
  const Seconds for_pairs = per_pair * static_cast<double>(pairs);
  Seconds time = request.time.value_or(base + for_pairs);
  const Share whole{time, request.patience};
  Shares shares{whole, whole, whole, whole};
  if (result.uses(Engine::explore) && result.races_for_real()) {
    // By default exploration comes on top, and ends with its first round. Later rounds give less
    // than races do.
    const Seconds budget = request.time ? std::min(time / 4, for_pairs + time / 10)
                                        : std::min(time, Seconds(2) + time / 4);
    shares.explore = {budget, 2 * budget};
    time -= request.time ? budget : Seconds{};
    shares.stress.budget = shares.storm.budget = time;
  }
  if (result.uses(Engine::stress) && result.uses(Engine::storm)) {
    // Beside the stress engine, storms need no evidence of their own.
    shares.storm = {std::min(time / 5, request.time.value_or(Seconds(2)))};
    shares.stress.budget -= shares.storm.budget;
  }
  if (!request.time) {
    // The base is there for what a pass must not miss. Further findings get the pairs' part.
    for (Share* share : {&shares.stress, &shares.storm}) {
      share->once_decided = for_pairs * (share->budget / time);
    }
  }
  return shares;
}

}  // namespace atomverify
