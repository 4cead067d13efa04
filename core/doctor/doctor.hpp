#pragma once

#include "launch/runner_client.hpp"
#include "toolchain/discovery.hpp"

namespace warpbench {

/// One thing that Warpbench needs, and whether this machine has it.
struct CheckupItem {
    enum class Status : std::uint8_t { ok, warning, missing };

    /// One of toolkit, fast_compile, disassembler, clangd, installer, gpu, profiler, cupti, cache and settings.
    std::string id;
    Status status = Status::ok;
    std::string message;  ///< what was found, or what is missing and how to get it
};

struct Checkup {
    std::vector<CheckupItem> items;
    ToolkitSet toolkits;
    std::vector<Gpu> gpus;
};

Checkup run_checkup(RunnerClient& runner, const std::stop_token& stop = {});

std::string_view to_string(CheckupItem::Status status);

}  // namespace warpbench
