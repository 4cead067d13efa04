#include "compile/parked/parked_disassembler.hpp"

#include "compile/parked/gate.hpp"
#include "compile/parked/raw_listing.hpp"

namespace warpbench::parked {

std::shared_ptr<ParkedProcess> ParkedDisassembler::prepare(const Toolkit& toolkit, Target target,
                                                           const CompileLimits& limits) {
    // On older targets, instructions come in bundles and pairs.
    constexpr int first_target = 70;
    if (!toolkit.nvdisasm || target.number < first_target) return nullptr;
    const Command command{
        .program = toolkit.nvdisasm->path,
        .arguments = {"-b", replace_all(target.name(), "sm_", "SM"), "-hex", fs::path(folder_alias) / gate_name},
        .working_folder = "/",
        .environment = compiler_environment(folder_alias),
        .memory_limit = limits.memory};
    // nvdisasm first opens the file only to see that there is something in it, so one open is skipped.
    return place_.find_or_start({command, {{std::string(gate_name), std::string(16, '\0')}}, 1, limits.time});
}

std::optional<Listing> ParkedDisassembler::run(const Toolkit& toolkit, Target target, std::string_view cubin,
                                               const CompileLimits& limits, const std::stop_token& stop) {
    // A preview of more code than this would only hold up the full disassembly.
    constexpr std::size_t most_bytes = 128UL * 1024;
    const auto process = prepare(toolkit, target, limits);
    if (!process || !process->wait(Clock::now(), stop)) return std::nullopt;
    const auto image = read_elf(cubin);
    if (!image) return std::nullopt;
    const auto code = raw_code(*image);
    if (!code || code->empty() || code->size() > most_bytes) return std::nullopt;
    const auto scratch = ScratchFolder::create();
    if (!scratch) return std::nullopt;
    const auto copy = process->run_copy(scratch->path(), *code, {.stop = stop});
    if (!copy || copy->exit_code != 0) return std::nullopt;
    return listing_from_raw(copy->said_after, cubin, *image);
}

}  // namespace warpbench::parked
