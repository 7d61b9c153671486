// The harness's own operations, callable like a subject's.
#pragma once

#include <optional>

#include "atomverify/device/records.h"
#include "atomverify/module/abi.hpp"
#include "model/scenario.hpp"
#include "storm/storm.hpp"

namespace atomverify {

constexpr unsigned char performer_of(Control control) {
  return static_cast<unsigned char>(atomverify_by_lost_update + static_cast<int>(control));
}

/// The call by the subject, or by a control in its place.
inline Call call_by(Call call, std::optional<Control> control) {
  if (control && call.performer != atomverify_by_bystander) {
    call.performer = performer_of(*control);
  }
  return call;
}

HostFunction control_function(Control control, const Step& step);

/// A plain store. In the test of a claim also a load, or a seq_cst access or fence, on up to 8
/// bytes.
HostFunction bystander_function(const Step& step);

/// For a step on a coded type, whoever performs it: takes codes and gives one, with bytes between.
/// It serves the calling thread only.
HostFunction coded_function(const Step& step, std::optional<Control> control,
                            const HostFunction& subject);

}  // namespace atomverify
