// Turns an adapter into a CUDA or HIP module.
#pragma once

#include <string>
#include <vector>

#include "atomverify/gpu/kernels.hpp"
#include "atomverify/gpu/runtime.hpp"

namespace atomverify::detail {
namespace {

class Gpu {
 public:
  static std::string describe(const std::exception& error) { return error.what(); }

  void open(const DeviceChoice* choice, DeviceInfo* info) {
    const int device = pick_device(choice->device, device_names());
    ATOMVERIFY_CHECKED(GetDeviceProperties, &properties_, device);
    ATOMVERIFY_CHECKED(SetDevice, device);
    if (choice->scope == Scope::system) {
      // Without this, the vendor promises nothing between host and device.
      const bool managed = choice->memory == Memory::managed;
      int supported = 0;
      const GpuError error = ATOMVERIFY_GPU(DeviceGetAttribute)(
          &supported, managed ? concurrent_managed_attribute : host_atomics_attribute, device);
      if (error != ATOMVERIFY_GPU(Success) || supported == 0) {
        throw DeviceError{DeviceState::unavailable,
                          std::string(properties_.name) + " is not atomic with the host on " +
                              (managed ? "managed" : "pinned") + " memory"};
      }
    }
    memory_ = choice->memory;
    blocks_ = GpuBuffer(memory_);
    architecture_ = architecture_of(properties_);
    // One workgroup for each multiprocessor is resident whatever the subject's use of registers.
    *info = {properties_.name,
             architecture_.c_str(),
             gpu_compiler,
             {static_cast<unsigned>(properties_.multiProcessorCount), workgroup_size,
              static_cast<unsigned>(properties_.warpSize), false}};
  }

  void start(DeviceInfo*, void* context, OfferEntry offer) {
    if (setup_hook != nullptr) {
      setup_hook();
    }
    auto* device_rows = calls_.reserve<CatalogRow>(catalog_rows);
    auto* device_count = replies_.reserve<unsigned>(1);
    void* arguments[] = {static_cast<void*>(&device_rows), static_cast<void*>(&device_count)};
    launch_kernel(describe_kernel, 1, 1, arguments);
    ATOMVERIFY_CHECKED(StreamSynchronize, nullptr);
    unsigned count = 0;
    replies_.download<unsigned>({&count, 1});
    std::vector<CatalogRow> rows(count < catalog_rows ? count : catalog_rows);
    calls_.download<CatalogRow>({rows.data(), rows.size()});
    for (CatalogRow& row : rows) {
      const EntryDescription description = row.on_host();
      offer(context, &description, nullptr);
    }
  }

  void launch(const DeviceLaunch* launch) {
    Bits* blocks = blocks_.upload(launch->blocks);
    KernelArguments arguments{threads_.upload(launch->threads),
                              calls_.upload(launch->calls),
                              reinterpret_cast<AtomverifyWord*>(blocks),
                              replies_.reserve<AtomverifyReply>(launch->replies.size),
                              launch->words_per_workgroup(),
                              launch->storm};
    // A copy may return before it has landed, and the host thread must not overtake it.
    ATOMVERIFY_CHECKED(StreamSynchronize, nullptr);
    void* pointers[] = {&arguments};
    const KernelTimer timer{};
    launch_kernel(memory_ == Memory::shared ? shared_kernel : global_kernel, launch->workgroups,
                  workgroup_size, pointers);
    if (launch->meanwhile != nullptr) {
      launch->meanwhile(launch->context, blocks);
    }
    ATOMVERIFY_CHECKED(StreamSynchronize, nullptr);
    timer.report(*launch);
    if (launch->tallies.size > 0) {
      count_outcomes(*launch, arguments);
    }
    if (!launch->is_all_counted()) {
      blocks_.download(launch->blocks);
      replies_.download(launch->replies);
    }
  }

 private:
  void count_outcomes(const DeviceLaunch& launch, const KernelArguments& race) {
    constexpr unsigned threads = 32;
    TallyArguments arguments{tallies_.upload(launch.tallies),
                             launch.tallies.size,
                             instances_.upload(launch.instances),
                             race.memory,
                             reinterpret_cast<const AtomverifyWord*>(race.replies),
                             counts_.reserve<AtomverifyWord>(launch.counts.size)};
    void* pointers[] = {&arguments};
    launch_kernel(tally_kernel, static_cast<unsigned>(launch.tallies.size + threads - 1) / threads,
                  threads, pointers);
    ATOMVERIFY_CHECKED(StreamSynchronize, nullptr);
    counts_.download(launch.counts);
  }

  static std::vector<std::string> device_names() {
    // Without a driver the count is left unwritten.
    int count = 0;
    const GpuError error = ATOMVERIFY_GPU(GetDeviceCount)(&count);
    if (error != ATOMVERIFY_GPU(Success) || count == 0) {
      throw DeviceError{DeviceState::unavailable, std::string("no device or no driver (") +
                                                      ATOMVERIFY_GPU(GetErrorString)(error) + ")"};
    }
    std::vector<std::string> names;
    for (int device = 0; device < count; ++device) {
      GpuProperties properties{};
      ATOMVERIFY_CHECKED(GetDeviceProperties, &properties, device);
      names.emplace_back(properties.name);
    }
    return names;
  }

  template <class... Parameters>
  static void launch_kernel(void (*kernel)(Parameters...), unsigned workgroups, unsigned threads,
                            void** arguments) {
    ATOMVERIFY_CHECKED(LaunchKernel, reinterpret_cast<const void*>(kernel), dim3(workgroups),
                       dim3(threads), arguments, 0, nullptr);
  }

  GpuProperties properties_{};
  std::string architecture_;
  Memory memory_ = Memory::global;
  GpuBuffer threads_, calls_, blocks_, replies_, tallies_, instances_, counts_;
};

}  // namespace
}  // namespace atomverify::detail

#define ATOMVERIFY_EXPORT_MODULE(adapter)                                     \
  extern "C" [[gnu::visibility("default")]] const ::atomverify::DeviceModule* \
  atomverify_device_module() {                                                \
    return ::atomverify::detail::device_module<::atomverify::detail::Gpu>();  \
  }
