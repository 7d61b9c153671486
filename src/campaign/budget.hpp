// Shares the time to search among the engines.
#pragma once

#include "campaign/result.hpp"

namespace atomverify {

struct Share {
  Seconds budget{};
  /// How much longer the engine may go on, while the evidence that it must give is short.
  Seconds patience{};
  /// Takes the place of the budget once a violation has decided every case.
  std::optional<Seconds> once_decided;
};

struct Shares {
  Share explore, stress, storm, tsan;
};

Shares share_time(const Request& request, const Result& result, std::size_t pairs);

}  // namespace atomverify
