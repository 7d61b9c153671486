#include "ptx/device.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <boost/core/demangle.hpp>
#include <filesystem>
#include <memory>

#include "ptx/diagnosis.hpp"
#include "ptx/fat_binary.hpp"
#include "ptx/launch.hpp"

namespace atomverify::ptx {
namespace {

constexpr std::size_t max_missing_functions = 256;
constexpr std::size_t no_image = SIZE_MAX;

Device* current_device = nullptr;

/// A function that a module calls through its table of addresses.
struct Import {
  const char* name;
  void (**slot)();
};

std::vector<Import> imports_of(const link_map& module) {
  std::map<ElfW(Sxword), Word> tags;
  for (const ElfW(Dyn)* entry = module.l_ld; entry->d_tag != DT_NULL; ++entry) {
    tags[entry->d_tag] = entry->d_un.d_val;
  }
  const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(bytes_at(tags[DT_SYMTAB]));
  const std::span relocations(reinterpret_cast<const ElfW(Rela)*>(bytes_at(tags[DT_JMPREL])),
                              tags[DT_PLTRELSZ] / sizeof(ElfW(Rela)));
  std::vector<Import> imports;
  for (const ElfW(Rela) & relocation : relocations) {
    const ElfW(Sym)& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
    if (symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL) {
      imports.push_back(
          {reinterpret_cast<const char*>(bytes_at(tags[DT_STRTAB] + symbol.st_name)),
           reinterpret_cast<void (**)()>(bytes_at(module.l_addr + relocation.r_offset))});
    }
  }
  return imports;
}

/// The runtime's functions and the driver's, such as cudaFree and cuInit.
bool is_cuda_function(std::string_view name) {
  return name.starts_with("cuda") || name.starts_with("__cuda") ||
         (name.size() > 2 && name.starts_with("cu") && name[2] >= 'A' && name[2] <= 'Z');
}

/// A module may be linked to the real runtime as well, which knows nothing of our device.
bool is_nvidias(const void* function) {
  Dl_info info;
  return dladdr(function, &info) != 0 &&
         std::filesystem::path(info.dli_fname).filename().string().starts_with("libcuda");
}

}  // namespace

Device::Device(const std::string& runtime, GiveUp give_up) : give_up_(std::move(give_up)) {
  void* library = dlopen(runtime.c_str(), RTLD_NOW | RTLD_GLOBAL);
  if (library == nullptr) {
    throw std::runtime_error(fmt::format("the stand-in CUDA runtime does not load: {}", dlerror()));
  }
  reinterpret_cast<AttachRuntime>(dlsym(library, "atomverify_attach_runtime"))(this);
  current_device = this;
}

Device::~Device() {
  for (void* module : modules_) {
    dlclose(module);
  }
}

void* Device::load(const std::string& module) {
  void* handle = dlopen(module.c_str(), RTLD_LAZY);
  if (handle == nullptr) {
    throw std::runtime_error(fmt::format("the module does not load: {}", dlerror()));
  }
  modules_.push_back(handle);
  check();
  return handle;
}

void Device::check() const {
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

template <std::size_t index>
void Device::missing_function() {
  current_device->give_up_("a call of " + current_device->missing_[index],
                           __builtin_return_address(0));
}

/// Large libraries refer to far more of the runtime than their set-up calls. So a function that we
/// lack must not stop the module from loading, and gets a stub that knows its name.
void Device::bind_missing_functions(const void* within_module) {
  static constexpr auto stubs = []<std::size_t... index>(std::index_sequence<index...>) {
    return std::array{&missing_function<index>...};
  }(std::make_index_sequence<max_missing_functions>());
  Dl_info info;
  link_map* module = nullptr;
  dladdr1(within_module, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
  const std::unique_ptr<void, int (*)(void*)> handle(
      dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD), dlclose);
  for (const Import& import : imports_of(*module)) {
    const void* found = dlsym(RTLD_DEFAULT, import.name);
    found = found == nullptr ? dlsym(handle.get(), import.name) : found;
    if (found != nullptr && !is_nvidias(found)) {
      continue;
    }
    const auto index =
        static_cast<std::size_t>(std::ranges::find(missing_, import.name) - missing_.begin());
    if (!is_cuda_function(import.name) || index == stubs.size()) {
      throw std::runtime_error(
          fmt::format("the module does not load: nothing defines {}; name its file with --source, "
                      "or its library with --flags",
                      boost::core::demangle(import.name)));
    }
    missing_.resize(std::max(missing_.size(), index + 1), import.name);
    *import.slot = stubs[index];
  }
}

/// It runs in the module's first initialiser, through which nothing may be thrown.
std::size_t Device::add_binary(const void* wrapper) {
  try {
    bind_missing_functions(wrapper);
    return images_.emplace_back(program_.link(ptx_in(wrapper)));
  } catch (const std::exception&) {
    failure_ = failure_ ? failure_ : std::current_exception();
    return no_image;
  }
}

std::optional<Symbol> Device::variable(std::size_t binary, const char* name) {
  return binary == no_image ? std::nullopt : program_.find(binary, name);
}

const Function* Device::function(std::string_view name) const {
  for (const Image image : images_) {
    if (const Function* found = program_.function(image, name)) {
      return found;
    }
  }
  return nullptr;
}

CudaError Device::launch(std::size_t binary, const char* name, const Grid& grid,
                         const void* const* arguments) {
  if (binary == no_image) {
    return CudaError::invalid_ptx;
  }
  const Function* kernel = program_.function(binary, name);
  if (kernel == nullptr) {
    give_up_(fmt::format("the kernel {}, whose PTX is missing or compressed",
                         boost::core::demangle(name)),
             nullptr);
    return CudaError::invalid_kernel;
  }
  return run(*kernel, grid, arguments);
}

CudaError Device::run(const Function& kernel, const Grid& grid, const void* const* arguments) {
  const std::optional<Thread> stopped = ptx::launch(program_, kernel, grid, arguments);
  if (!stopped) {
    return CudaError::success;
  }
  const Event& event = stopped->event;
  const std::string cause = cause_of_stop(program_, *stopped);
  if (event.kind == EventKind::unsupported) {
    give_up_(cause, nullptr);
  }
  const bool waits = event.kind != EventKind::fault;
  failure_ = std::make_exception_ptr(std::runtime_error(
      fmt::format("a kernel {} {}", waits ? "waits for ever at" : "failed with", cause)));
  if (waits) {
    return CudaError::launch_timeout;
  }
  return event.fault == Fault::stray_access ? CudaError::illegal_address
                                            : CudaError::launch_failure;
}

}  // namespace atomverify::ptx
