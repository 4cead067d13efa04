#include "launch_recording.hpp"

#include "names/names.hpp"
#include "support/in_order.hpp"

// A server need not have xxHash's library.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace warpbench {
namespace {

struct SavedPiece {
    std::uint64_t hash = 0;
    CompressedBlock block{};
    std::vector<cuda::Address> pointers{};
};

std::uint64_t hash_of_memory(std::string_view bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace

LaunchRecording::LaunchRecording(const CaptureWish& wish, const ProgramDriver& driver, cuda::Handle context)
    : wish_(wish), driver_(driver), context_(context), memory_(driver, wish.most_bytes) {}

LaunchRecording::~LaunchRecording() {
    if (!is_finished_) ::unlink(wish_.path.c_str());
}

Result<> LaunchRecording::wait_for_gpu() const {
    return driver_.wait_for(context_, std::chrono::duration<double>(wish_.timeout_s));
}

Result<std::string> LaunchRecording::read(const Piece& piece) const {
    WB_CHECK(driver_.check(driver_.context_set_current(context_), "entering the program's context"));
    return driver_.read(piece.address, piece.bytes);
}

void LaunchRecording::describe(const LaunchCall& call, cuda::Handle function) {
    capture_.id = wish_.id;
    capture_.kernel = call.kernel();
    capture_.shape = call.shape();
    capture_.cluster = call.cluster();
    capture_.cooperative = call.is_cooperative();
    capture_.folder = real_path(".");
    capture_.executable = real_path("/proc/self/exe");
    capture_.skipped = wish_.skip;
    int carveout = -1;
    driver_.function_get_attribute(&carveout, cuda::function_attribute::shared_carveout, function);
    if (carveout != -1 || call.has_access_policy())
        capture_.notes.emplace_back(
            "The program sets a shared-memory carveout or an L2 access policy. A replay does not, so its time may "
            "differ.");
}

Result<> LaunchRecording::add_variables(cuda::Handle module, const LoadedCubin& cubin) {
    // A larger variable is not compared with its initial value, which would mean reading it twice. It counts as
    // changed.
    constexpr std::uint64_t most_compared_bytes = 16 * mebibyte;
    for (const CubinSymbol& symbol : cubin.symbols) {
        cuda::Address address = 0;
        std::size_t bytes = 0;
        if (symbol.kind == CubinSymbol::Kind::function) continue;
        // The driver leaves out a variable that no kernel uses.
        if (driver_.module_get_global(&address, &bytes, module, symbol.name.c_str()) != cuda::status::success) continue;
        const bool is_constant = symbol.kind == CubinSymbol::Kind::constant_variable;
        if (!is_constant) WB_CHECK(memory_.add_variable(source_name(symbol.name), {address, address + symbol.bytes}));
        WB_TRY(value, symbol.bytes <= most_compared_bytes ? driver_.read(address, symbol.bytes) : std::string());
        const bool is_as_loaded = !value.empty() && symbol.starts_as(value);
        if (!is_constant) {
            add_buffer({address, symbol.bytes, symbol.name, is_as_loaded});
        } else if (!is_as_loaded) {
            capture_.constants.push_back({symbol.name, std::move(value)});
        }
    }
    return {};
}

void LaunchRecording::add_buffer(CapturedBuffer buffer) {
    const cuda::Address end = buffer.address + buffer.bytes;
    for (cuda::Address address = buffer.address; address < end; address += pieces_.back().bytes) {
        const std::uint64_t room = capture_block_bytes - (address % capture_block_bytes);
        pieces_.push_back({capture_.buffers.size(), address, std::min(room, end - address)});
    }
    capture_.buffers.push_back(std::move(buffer));
}

void LaunchRecording::add_allocation(const AddressRange& range) {
    cuda::Address start = range.start;
    for (auto cut = cuts_.upper_bound(start); cut != cuts_.end() && *cut < range.end; ++cut) {
        add_buffer({start, *cut - start});
        start = *cut;
    }
    add_buffer({start, range.end - start});
}

Result<> LaunchRecording::save_pieces(std::size_t first) {
    const auto prepare = [&](std::size_t i) -> Result<SavedPiece> {
        const Piece& piece = pieces_[first + i];
        WB_TRY(bytes, read(piece));
        WB_TRY(block, compress_block(bytes));
        return SavedPiece{hash_of_memory(bytes), std::move(block), memory_.possible_pointers(bytes, piece.address)};
    };
    return work_in_order(pieces_.size() - first, prepare, [&](std::size_t i, const SavedPiece& saved) -> Result<> {
        Piece& piece = pieces_[first + i];
        piece.hash = saved.hash;
        WB_TRY(block, writer_->append(saved.block));
        CapturedBuffer& buffer = capture_.buffers[piece.buffer];
        buffer.before.push_back(block);
        return memory_.follow(saved.pointers, buffer.symbol.empty() ? "a pointer in its memory"
                                                                    : "the variable " + source_name(buffer.symbol));
    });
}

Result<> LaunchRecording::start(const LaunchCall& call, const ProgramFunction& function, const LoadedCubin& cubin) {
    describe(call, function.function);
    WB_TRY(arguments, call.arguments(driver_.parameters_of(function.function)));
    capture_.arguments = std::move(arguments);
    WB_CHECK(wait_for_gpu());
    WB_CHECK(add_variables(function.module, cubin));
    for (std::size_t i = 0; i < capture_.arguments.size(); ++i) {
        const std::vector<cuda::Address> words = memory_.possible_pointers(capture_.arguments[i], 0);
        cuts_.insert(words.begin(), words.end());
        WB_CHECK(memory_.follow(words, fmt::format("argument {}", i + 1)));
    }
    for (const CapturedConstant& constant : capture_.constants)
        WB_CHECK(memory_.follow(memory_.possible_pointers(constant.bytes, 0),
                                "the variable " + source_name(constant.symbol)));

    WB_TRY(writer, CaptureWriter::create(wish_.path, cubin.bytes));
    writer_.emplace(std::move(writer));
    // Saving memory may reveal pointers to further allocations, so this repeats until a turn finds nothing new.
    for (std::size_t saved = 0;; saved = pieces_.size()) {
        while (const auto allocation = memory_.take_next()) add_allocation(*allocation);
        if (capture_.buffers.size() > max_captured_buffers)
            return fail(ErrorKind::launch_refused, "the launch reaches more than {} buffers", max_captured_buffers);
        if (saved == pieces_.size()) return {};
        WB_CHECK(save_pieces(saved));
    }
}

Result<> LaunchRecording::finish(bool program_has_textures) {
    WB_CHECK(wait_for_gpu());
    const auto prepare = [this](std::size_t i) -> Result<std::optional<CompressedBlock>> {
        WB_TRY(bytes, read(pieces_[i]));
        if (hash_of_memory(bytes) == pieces_[i].hash) return std::nullopt;
        return compress_block(bytes);
    };
    const auto save = [this](std::size_t i, const std::optional<CompressedBlock>& changed) -> Result<> {
        CapturedBuffer& buffer = capture_.buffers[pieces_[i].buffer];
        WB_TRY(block, changed ? writer_->append(*changed) : buffer.before[buffer.after.size()]);
        buffer.after.push_back(block);
        return {};
    };
    WB_CHECK(work_in_order(pieces_.size(), prepare, save));

    std::ranges::sort(capture_.buffers, {}, &CapturedBuffer::address);
    capture_.program_has_textures = program_has_textures;
    WB_CHECK(writer_->finish(capture_));
    is_finished_ = true;
    return {};
}

}  // namespace warpbench
