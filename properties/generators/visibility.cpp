#include "generators/visibility.hpp"

#include "model/contract.hpp"
#include "oracle/oracle.hpp"
#include "oracle/semantics.hpp"

namespace atomverify {

bool would_show(const Scenario& scenario, std::size_t suspect, Writing writing) {
  const Step& slow = scenario.steps.at(suspect);
  const Step& quick = scenario.steps.at(1 - suspect);
  const Control control = control_for(slow, quick);
  const Cell cell = slow.cell();

  const Bits old = cell.read(scenario.initial);
  const Effect effect = textbook_effect(slow, old);
  const bool only_reads =
      slow.operation == Operation::load || (is_cas(slow.operation) && !effect.swapped);
  const bool writes = !only_reads && (effect.stored != old || writing == Writing::always);
  if (slow.entry == bystander || (!writes && control != Control::wide_write)) {
    return false;
  }

  Bits block = scenario.initial;
  if (control == Control::two_steps) {
    block = cell.write(block, ~effect.stored);
  }
  const Bits found = quick.cell().read(block);
  const Effect intrusion = textbook_effect(quick, found);
  block = quick.cell().write(block, intrusion.stored);
  switch (control) {
    case Control::lost_update: block = cell.write(block, effect.stored); break;
    case Control::two_steps: block ^= cell.mask(); break;
    case Control::wide_write: block = cell.write(scenario.initial, effect.stored); break;
  }

  Outcome outcome{std::vector<Reply>(2), block};
  outcome.replies[suspect] = reply_for(slow, old, effect);
  outcome.replies[1 - suspect] = reply_for(quick, found, intrusion);
  return !has_serial_order(scenario, outcome);
}

}  // namespace atomverify
