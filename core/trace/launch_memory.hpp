#pragma once

#include "model/function.hpp"
#include "model/target.hpp"
#include "parse/binary/elf_image.hpp"
#include "trace/lanes.hpp"

namespace warpbench::tracing {

/// Whether a trace uses the guessed parts of its launch, or leaves them unknown.
enum class Guesses : std::uint8_t { used, unknown };

/// A buffer of the launch, or a `__device__` variable.
struct GlobalArray {
    std::string name;
    std::uint64_t bytes = 0;
    std::uint32_t element_bytes = 0;
    bool is_stated = false;  ///< Its size is not a guess, so its bounds can be checked.
    /// `sector` is the made-up address of the array's first sector, and the array starts `skew` bytes into that. Only a
    /// captured array has a skew.
    Wide sector = 0;
    Word skew = 0;
    /// The array lies right after the previous one, as it did in the captured program. The `bytes` of the previous
    /// array then include this one.
    bool continues = false;
};

/// Where an address leads. The offset of a local address is from the bottom of the thread's window.
struct Location {
    MemorySpace space = MemorySpace::global;
    std::optional<std::size_t> array{};
    std::int64_t offset = 0;
};

/// What a kernel finds when it starts: its constant banks, and made-up addresses for its arrays.
class LaunchMemory {
public:
    /// Generic addresses with these upper words lead to shared and to local memory.
    static constexpr Word shared_window = 0x7E000000;
    static constexpr Word local_window = 0x7F000000;
    static constexpr Word stack_top = 0xFFFC00;

    LaunchMemory(const ElfImage& cubin, const Function& kernel, Target target, const LaunchToTrace& launch,
                 Guesses guesses);

    /// Reads 1, 2 or 4 bytes.
    std::optional<Word> constant(Word bank, std::uint64_t offset, Word bytes) const;
    Location locate(Wide generic_address) const;
    const std::vector<GlobalArray>& arrays() const { return arrays_; }

    bool is_before_link() const { return is_before_link_; }
    const Dimensions& cluster() const { return cluster_; }
    /// Where the kernel's own shared memory starts, after what the system reserves.
    Word shared_start() const { return shared_start_; }
    /// It is unset when nobody states how much dynamic shared memory there is.
    std::optional<std::uint64_t> shared_bytes() const { return shared_bytes_; }

private:
    /// A byte that is not known is -1.
    using Bank = std::vector<std::int16_t>;

    void add_arrays(const LaunchToTrace& launch);
    void write(Word bank, std::uint64_t offset, std::string_view bytes);
    void write_word(Word bank, std::uint64_t offset, Word value);
    void write_address(Word bank, std::uint64_t offset, std::size_t array, std::int64_t addend = 0);
    void write_value(Word bank, std::uint64_t offset, const Value& value);
    void forget(Word bank, std::uint64_t offset, std::uint64_t bytes);
    void add_driver_data(Target target, const LaunchToTrace& launch, Guesses guesses);
    void add_arguments(std::string_view attributes, const LaunchToTrace& launch, Guesses guesses);
    void add_bank(const ElfImage& cubin, const ElfSection& section, Word bank);
    void set_variables(const ElfImage& cubin, std::size_t section, const LaunchToTrace& launch, Guesses guesses);

    std::array<Bank, 5> banks_;
    std::vector<GlobalArray> arrays_;
    Dimensions cluster_{1, 1, 1};
    bool is_before_link_ = false;
    Word shared_start_ = 0;
    std::optional<std::uint64_t> shared_bytes_;
};

}  // namespace warpbench::tracing
