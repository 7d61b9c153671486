// The interface between the worker and a device runtime: a CUDA or HIP module, or the OpenCL
// driver. A runtime only moves memory and launches; planning and decoding are the worker's.
#pragma once

#include <cstddef>

#include "atomverify/device/records.h"
#include "atomverify/module/abi.hpp"

namespace atomverify {

/// Where the cells live.
enum class Memory : std::uint8_t { global, shared, managed, pinned };

/// How far apart the contenders are. On system scope one of them is a host thread.
enum class Scope : std::uint8_t { block, device, system };

/// The most blocks that a launch has in managed or pinned memory, which is scarce on some systems.
inline constexpr std::size_t max_host_visible_blocks = 1 << 16;

struct DeviceChoice {
  /// A number or part of a name; empty for the default.
  const char* device;
  Memory memory;
  Scope scope;
  /// For OpenCL, which compiles in the worker: the adapter's path and its compiler's arguments.
  const char* source;
  const char* const* arguments;
  std::size_t argument_count;
};

struct DeviceShape {
  /// How many workgroups can run at once.
  unsigned workgroups;
  unsigned workgroup_size;
  unsigned warp_size;
  /// True of a CPU, which runs a workgroup's threads one after another.
  bool threads_take_turns;
};

/// The strings live as long as the worker.
struct DeviceInfo {
  const char* name;
  const char* architecture;
  const char* compiler;
  DeviceShape shape;
};

template <class T>
struct Table {
  T* data;
  std::size_t size;
};

struct DeviceLaunch {
  unsigned workgroups;
  /// One for each thread of a race. Empty for a storm.
  Table<const AtomverifyThread> threads;
  Table<const AtomverifyCall> calls;
  /// Copied in and out. In shared memory, each workgroup takes an equal part.
  Table<Bits> blocks;
  Table<AtomverifyReply> replies;
  AtomverifyStorm storm;
  /// If there are any, a second kernel carries them out, and `counts` is copied out.
  Table<const AtomverifyTally> tallies;
  Table<const AtomverifyInstance> instances;
  Table<AtomverifyWord> counts;
  /// If set, takes the time of the kernel alone, without any copying.
  double* seconds;
  /// If set, runs on the host while the kernel does, on the host's view of the blocks.
  void (*meanwhile)(void* context, Bits* blocks);
  void* context;

  [[nodiscard]] unsigned words_per_workgroup() const {
    return static_cast<unsigned>(2 * blocks.size / workgroups);
  }

  /// Whether `counts` tells all, so that blocks and replies need not be copied out.
  [[nodiscard]] bool is_all_counted() const {
    for (std::size_t i = 0; i < tallies.size; ++i) {
      if (counts.data[tallies.data[i].first_word] > tallies.data[i].capacity) {
        return false;
      }
    }
    return tallies.size > 0;
  }
};

enum class DeviceState : std::uint8_t {
  ok,
  unavailable,   ///< No such device, or it lacks what was asked for.
  build_failed,  ///< The message is the compiler's log.
  failed,        ///< A runtime call failed.
  kernel_fault,  ///< The kernel trapped or used a bad address.
  kernel_lost,   ///< The kernel did not finish, for a cause that proves nothing.
};

/// The message lives until the next call.
struct DeviceStatus {
  DeviceState state;
  const char* message;
};

/// What the function `atomverify_device_module` of a runtime points to.
struct DeviceModule {
  /// Picks the device. It runs none of the subject's code.
  DeviceStatus (*open)(const DeviceChoice* choice, DeviceInfo* info);
  /// Prepares the subject and offers its entries, without functions. It may narrow the shape.
  DeviceStatus (*start)(DeviceInfo* info, void* context, OfferEntry offer);
  /// Returns when the kernel has ended and its results are back.
  DeviceStatus (*launch)(const DeviceLaunch* launch);
};

}  // namespace atomverify
